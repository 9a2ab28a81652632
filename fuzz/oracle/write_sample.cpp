// Generates a sample profile, and has LLVM write it in any of its formats.
// Needs LLVM 14.
#include "choices.h"
#include "sample.h"

#include <list>

namespace
{

constexpr size_t MAX_DEPTH = 3;

sampleprof::LineLocation choose_location(Choices &choose)
{
    const auto line = static_cast<uint16_t>(choose.count());
    return {line, choose.one_in(3) ? static_cast<uint32_t>(choose.count()) : 0};
}

void choose_line(Choices &choose, FunctionSamples &body)
{
    const sampleprof::LineLocation at = choose_location(choose);
    const uint64_t count = choose.count();
    body.addBodySamples(at.LineOffset, at.Discriminator, count);
    body.addTotalSamples(count);
    choose.up_to(choose.below(4), [&] {
        const FunctionId target(choose.name());
        body.addCalledTargetSamples(at.LineOffset, at.Discriminator, target, choose.count());
    });
    if (compat::HAS_VTABLE_SAMPLES && choose.one_in(8)) {
        const FunctionId vtable(choose.name());
        compat::add_vtable(body, at, vtable, choose.count());
    }
}

// NOLINTBEGIN(misc-no-recursion): no deeper than MAX_DEPTH
void choose_body(Choices &choose, const compat::Traits &traits, FunctionSamples &body, size_t depth)
{
    if (traits.probes) {
        body.setFunctionHash(std::max<uint64_t>(choose.key(), 1));
    }
    if (traits.contexts || traits.pre_inlined) {
        body.getContext().setAllAttributes(choose.below(8));
    }
    choose.up_to(4, [&] { choose_line(choose, body); });
    for (uint32_t left = choose.below(MAX_DEPTH - depth + 1); left > 0 && !traits.contexts;
         left--) {
        const llvm::StringRef name = choose.name();
        auto &callees = body.functionSamplesAt(choose_location(choose));
        FunctionSamples &inlinee = callees[sampleprof::FunctionSamplesMap::key_type(name)];
        inlinee.setContext(sampleprof::SampleContext(name));
        choose_body(choose, traits, inlinee, depth + 1);
        body.addTotalSamples(inlinee.getTotalSamples());
    }
}
// NOLINTEND(misc-no-recursion)

// A context only refers to its frames, so `kept` holds them.
sampleprof::SampleContext choose_context(Choices &choose, const compat::Traits &traits,
                                         std::list<sampleprof::SampleContextFrameVector> &kept)
{
    if (!traits.contexts) {
        return {llvm::StringRef(choose.name())};
    }
    sampleprof::SampleContextFrameVector &frames = kept.emplace_back();
    choose.up_to(3, [&] {
        const FunctionId caller(choose.name());
        frames.emplace_back(caller, choose_location(choose));
    });
    frames.emplace_back(FunctionId(choose.name()), sampleprof::LineLocation(0, 0));
    return {frames};
}

void choose_options(Choices &choose, sampleprof::SampleProfileWriter &writer,
                    sampleprof::ProfileSymbolList &symbols)
{
    choose.up_to(3, [&] { symbols.add(choose.name()); });
    writer.setProfileSymbolList(&symbols);
    if (choose.one_in(3)) {
        writer.setToCompressAllSections();
    }
    if (choose.one_in(3)) {
        writer.setUseMD5();
    }
    if (choose.one_in(4)) {
        writer.setPartialProfile();
    }
    if (choose.one_in(4)) {
        compat::use_split_layout(writer);
    }
}

} // namespace

static llvm::Expected<Item> write_sample(llvm::StringRef choices)
{
    Choices choose(choices);
    const sampleprof::SampleProfileFormat format = choose.among(compat::SAMPLE_FORMATS);
    compat::Traits traits;
    traits.contexts = choose.one_in(4);
    traits.pre_inlined = choose.one_in(4);
    traits.probes = choose.one_in(4);
    traits.fs_discriminators = choose.one_in(4);
    compat::set_traits(traits);

    std::list<sampleprof::SampleContextFrameVector> frames;
    sampleprof::SampleProfileMap profiles;
    choose.up_to(6, [&] {
        const sampleprof::SampleContext context = choose_context(choose, traits, frames);
        FunctionSamples &function = profiles[context];
        function.setContext(context);
        function.addHeadSamples(choose.count());
        choose_body(choose, traits, function, 0);
    });
    sampleprof::ProfileSymbolList symbols;
    return write_profiles(profiles, format,
                          [&](auto &writer) { choose_options(choose, writer, symbols); });
}

const Task write_sample_task("write-sample", write_sample);
