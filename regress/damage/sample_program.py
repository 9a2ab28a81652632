"""A C program that a sample profile could have come from, for profiles whose own is not at hand.

The compiler reads only the profiles of the functions that it compiles, and inlines only where it
finds the call.
"""
from collections import defaultdict

from tools import Json

# For each function and each of its lines, the functions that it calls there.
Calls = dict[int, dict[int, set[int]]]


def calls_in(content: Json) -> Calls:
    calls: Calls = {name: defaultdict(set) for name in range(len(content["names"]))}
    for function in content["functions"]:
        frames = function.get("context", [])
        for (caller, line, _), (callee, _, _) in zip(frames, frames[1:]):
            calls[caller][line].add(callee)
        callers: list[int] = []
        for body in [function, *function.get("inlinees", [])]:
            callers[body.get("depth", 0):] = [body["name"]]
            if len(callers) > 1:
                calls[callers[-2]][body["line"]].add(body["name"])
            for line, *_ in body.get("lines", []):
                calls[body["name"]].setdefault(line, set())
            for line, _, _, callee in body.get("calls", []):
                calls[body["name"]][line].add(callee)
    return calls


def statement(callees: set[int]) -> str:
    if len(callees) == 1:
        return f"f{min(callees)}();"
    return "pointer();" if callees else "flag++;"


def program_for(content: Json) -> str:
    lines = ["volatile int flag;", "void (*pointer)(void);"]
    for index, name in enumerate(content["names"]):
        spelling = name.encode() if isinstance(name, str) else bytes.fromhex(name["hex"])
        label = "".join(f"\\{byte:03o}" for byte in spelling or b"unnamed")
        lines.append(f'void f{index}(void) __asm__("{label}");')
    for index, body in calls_in(content).items():
        lines += ["#line 1", f"void f{index}(void) {{"]
        for line, callees in sorted(body.items()):
            lines += [f"#line {1 + line % 65536}", f"if (flag) {statement(callees)}"]
        lines.append("}")
    return "\n".join(lines) + "\n"
