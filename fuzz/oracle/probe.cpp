// The probes of a linked ELF file, through MCPseudoProbeDecoder.
// Needs LLVM 20.
#include "tasks.h"

#include <llvm/BinaryFormat/Magic.h>
#include <llvm/MC/MCPseudoProbe.h>
#include <llvm/Object/ELFObjectFile.h>
#include <llvm/Support/MD5.h>

#include <array>

namespace
{

using Tree = llvm::MCDecodedPseudoProbeInlineTree;

// As in llvm-profgen, each section goes to the one decoder.
llvm::Error decode_sections(const llvm::object::ObjectFile &file,
                            const llvm::MCPseudoProbeDecoder::Uint64Map &starts,
                            llvm::MCPseudoProbeDecoder &decoder)
{
    for (const auto &section : file.sections()) {
        llvm::StringRef name;
        llvm::StringRef data;
        if (llvm::Error error = section.getName().moveInto(name)) {
            return error;
        }
        const bool has_probes = name == ".pseudo_probe";
        if (!has_probes && name != ".pseudo_probe_desc") {
            continue;
        }
        if (llvm::Error error = section.getContents().moveInto(data)) {
            return error;
        }
        if (has_probes ? !decoder.buildAddress2ProbeMap(data.bytes_begin(), data.size(), {}, starts)
                       : !decoder.buildGUID2FuncDescMap(data.bytes_begin(), data.size())) {
            return failure("the probes do not decode");
        }
    }
    return llvm::Error::success();
}

// The decoder leaves these to its caller. Of several functions with one name, the first counts.
llvm::Error find_starts(const llvm::object::ELFObjectFileBase &file,
                        llvm::MCPseudoProbeDecoder::Uint64Map &starts)
{
    const bool is_stripped =
        llvm::none_of(file.sections(), [](llvm::object::ELFSectionRef section) {
            return section.getType() == llvm::ELF::SHT_SYMTAB;
        });
    for (const auto symbol : is_stripped ? file.getDynamicSymbolIterators() : file.symbols()) {
        if (symbol.getELFType() != llvm::ELF::STT_FUNC &&
            symbol.getELFType() != llvm::ELF::STT_GNU_IFUNC) {
            continue;
        }
        uint32_t flags = 0;
        if (llvm::Error error = symbol.getFlags().moveInto(flags)) {
            return error;
        }
        if ((flags & llvm::object::SymbolRef::SF_Undefined) != 0) {
            continue;
        }
        llvm::StringRef name;
        uint64_t address = 0;
        if (llvm::Error error = llvm::joinErrors(symbol.getName().moveInto(name),
                                                 symbol.getAddress().moveInto(address))) {
            return error;
        }
        starts.try_emplace(llvm::MD5Hash(name), address);
    }
    return llvm::Error::success();
}

Item probe_of(const llvm::MCDecodedPseudoProbe &probe, size_t context, bool has_address)
{
    constexpr std::array types{"block", "indirect-call", "direct-call"};
    return map({{"guid", number(probe.getGuid())},
                {"index", number(probe.getIndex())},
                {"discriminator", number(probe.getDiscriminator())},
                {"type", text(types.at(probe.getType()))},
                {"address", has_address ? number(probe.getAddress()) : hidden()},
                {"context", number(context)}});
}

// NOLINTNEXTLINE(misc-no-recursion): LLVM has just recursed as deep
void add_tree(const Tree &tree, size_t parent, bool has_addresses, Items &contexts, Items &probes)
{
    const size_t index = contexts.size();
    Entries context{{"guid", number(tree.Guid)}};
    if (tree.hasInlineSite()) {
        context["inlined_in"] = number(parent);
        context["call_site"] = number(std::get<1>(tree.getInlineSite()));
    }
    contexts.push_back(map(context));
    for (const auto &probe : tree.getProbes()) {
        probes.push_back(probe_of(probe, index, has_addresses));
    }
    for (const auto &child : tree.getChildren()) {
        add_tree(child, index, has_addresses, contexts, probes);
    }
}

} // namespace

static llvm::Expected<Item> read_probe(llvm::StringRef file)
{
    const llvm::file_magic magic = llvm::identify_magic(file);
    if (magic == llvm::file_magic::elf_relocatable || !file.starts_with("\177ELF")) {
        return hidden();
    }
    const File buffer = open_file(file);
    auto elf = llvm::object::ObjectFile::createObjectFile(*buffer);
    if (!elf) {
        return elf.takeError();
    }
    llvm::MCPseudoProbeDecoder::Uint64Map starts;
    llvm::MCPseudoProbeDecoder decoder;
    if (llvm::Error error =
            find_starts(llvm::cast<llvm::object::ELFObjectFileBase>(**elf), starts)) {
        return error;
    }
    if (llvm::Error error = decode_sections(**elf, starts, decoder)) {
        return error;
    }

    std::map<std::tuple<uint64_t, uint64_t, llvm::StringRef>, Item> functions;
    for (const auto &function : decoder.getGUID2FuncDescMap()) {
        functions[{function.FuncGUID, function.FuncHash, function.FuncName}] =
            map({{"name", bytes(function.FuncName)},
                 {"guid", number(function.FuncGUID)},
                 {"checksum", number(function.FuncHash)}});
    }
    // The decoder takes a function at address 0 for one without a symbol.
    const bool has_addresses =
        llvm::none_of(starts, [](const auto &start) { return start.second == 0; });
    Items contexts;
    Items probes;
    for (const auto &tree : decoder.getDummyInlineRoot().getChildren()) {
        add_tree(tree, 0, has_addresses, contexts, probes);
    }
    return map({{"family", text("probe")},
                {"functions", array_of(functions, [](const auto &entry) { return entry.second; })},
                {"contexts", array(contexts)},
                {"probes", array(probes)}});
}

const Task read_probe_task("read-probe", read_probe);
