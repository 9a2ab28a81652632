// The probes of a linked ELF file, through MCPseudoProbeDecoder.
#include "families.h"

#include <llvm/MC/MCPseudoProbe.h>
#include <llvm/Object/ELFObjectFile.h>
#include <llvm/Support/MD5.h>

#include <array>

namespace
{

using Tree = llvm::MCDecodedPseudoProbeInlineTree;

llvm::StringRef contents_of(const llvm::object::ObjectFile &file, llvm::StringRef name)
{
    for (const auto &section : file.sections()) {
        if (llvm::cantFail(section.getName()) == name) {
            return llvm::cantFail(section.getContents());
        }
    }
    return {};
}

llvm::MCPseudoProbeDecoder::Uint64Map function_starts(const llvm::object::ObjectFile &file)
{
    llvm::MCPseudoProbeDecoder::Uint64Map starts;
    for (const auto &symbol : file.symbols()) {
        if (llvm::cantFail(symbol.getType()) == llvm::object::SymbolRef::ST_Function) {
            starts.try_emplace(llvm::MD5Hash(llvm::cantFail(symbol.getName())),
                               llvm::cantFail(symbol.getAddress()));
        }
    }
    return starts;
}

Item probe_of(const llvm::MCDecodedPseudoProbe &probe, size_t context)
{
    constexpr std::array types{"block", "indirect-call", "direct-call"};
    return map({{"guid", number(probe.getGuid())},
                {"index", number(probe.getIndex())},
                {"discriminator", number(probe.getDiscriminator())},
                {"type", text(types.at(probe.getType()))},
                {"address", number(probe.getAddress())},
                {"context", number(context)}});
}

// NOLINTNEXTLINE(misc-no-recursion): LLVM has just recursed as deep
void add_tree(const Tree &tree, size_t parent, Items &contexts, Items &probes)
{
    const size_t index = contexts.size();
    Entries context{{"guid", number(tree.Guid)}};
    if (tree.hasInlineSite()) {
        context["inlined_in"] = number(parent);
        context["call_site"] = number(std::get<1>(tree.getInlineSite()));
    }
    contexts.push_back(map(context));
    for (const auto &probe : tree.getProbes()) {
        probes.push_back(probe_of(probe, index));
    }
    for (const auto &child : tree.getChildren()) {
        add_tree(child, index, contexts, probes);
    }
}

llvm::Expected<Item> decode(std::unique_ptr<llvm::MemoryBuffer> buffer)
{
    auto file = llvm::object::ObjectFile::createObjectFile(*buffer);
    if (!file) {
        return file.takeError();
    }
    const llvm::StringRef descriptors = contents_of(**file, ".pseudo_probe_desc");
    const llvm::StringRef nodes = contents_of(**file, ".pseudo_probe");
    llvm::MCPseudoProbeDecoder decoder;
    if (!decoder.buildGUID2FuncDescMap(descriptors.bytes_begin(), descriptors.size()) ||
        !decoder.buildAddress2ProbeMap(nodes.bytes_begin(), nodes.size(), {},
                                       function_starts(**file))) {
        return llvm::createStringError("the probes do not decode");
    }

    std::map<std::pair<uint64_t, uint64_t>, Item> functions;
    for (const auto &function : decoder.getGUID2FuncDescMap()) {
        functions[{function.FuncGUID, function.FuncHash}] =
            map({{"name", bytes(function.FuncName)},
                 {"guid", number(function.FuncGUID)},
                 {"checksum", number(function.FuncHash)}});
    }
    Items contexts;
    Items probes;
    for (const auto &tree : decoder.getDummyInlineRoot().getChildren()) {
        add_tree(tree, 0, contexts, probes);
    }
    return map({{"family", text("probe")},
                {"functions", array_of(functions, [](const auto &entry) { return entry.second; })},
                {"contexts", array(contexts)},
                {"probes", array(probes)}});
}

const Family family("probe", decode);

} // namespace
