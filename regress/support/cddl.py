"""Matches decoded CBOR against the part of CDDL (RFC 8610) that docs/schema uses."""
import re

PRELUDE = {
    "uint": lambda value: type(value) is int and 0 <= value < 2**64,
    "tstr": lambda value: isinstance(value, str),
    "bstr": lambda value: isinstance(value, bytes),
    "bool": lambda value: isinstance(value, bool),
    "null": lambda value: value is None,
}


class Schema:
    def __init__(self, text):
        self.tokens = re.findall(r'"[^"]*"|[\w-]+|=>|/=|\S', re.sub(r";.*", "", text))[::-1]
        self.rules = {name: [match] for name, match in PRELUDE.items()}
        while self.tokens:
            name = self.tokens.pop()
            assert self.take("/=") or (self.take("=") and name not in self.rules), name
            self.rules.setdefault(name, []).append(self.choice())

    def matches(self, rule, value):
        return any(match(value) for match in self.rules[rule])

    def take(self, token):
        return bool(self.tokens) and self.tokens[-1] == token and self.tokens.pop()

    def choice(self):
        options = [self.single()]
        while self.take("/"):
            options.append(self.single())
        return lambda value: any(option(value) for option in options)

    def single(self):
        token = self.tokens.pop()
        if token == "{":
            return self.map()
        if token == "[":
            return self.array()
        if token[0] == '"':
            return lambda value: value == token[1:-1]
        if token.isdigit():
            return lambda value: type(value) is int and value == int(token)
        return lambda value: self.matches(token, value)

    def array(self):
        repeat = self.take("*") or self.take("+")
        members = []
        while not self.take("]"):
            if self.tokens[-2] == ":":
                del self.tokens[-2:]
            members.append(self.choice())
            self.take(",")

        def match(value):
            if not isinstance(value, list):
                return False
            if repeat:
                return (repeat == "*" or bool(value)) and all(map(members[0], value))
            return len(value) == len(members) and all(m(v) for m, v in zip(members, value))
        return match

    def map(self):
        members, required = {}, set()
        while not self.take("}"):
            optional = self.take("?") or self.take("*")
            key = self.tokens.pop()
            if self.take("=>"):
                key = None
            else:
                assert self.take(":"), key
            members[key] = self.choice()
            if not optional:
                required.add(key)
            self.take(",")

        def match(value):
            def member(key):
                return members.get(key, members.get(None, lambda _: False))
            return (isinstance(value, dict) and required <= value.keys()
                    and all(member(key)(item) for key, item in value.items()))
        return match
