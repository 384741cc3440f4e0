"""The fixed shapes of code that a rule may ban: an API name, such a call, or an idiom."""

import re
from typing import NamedTuple

from analyzer.base.lazy_regex import lazy_regex
from analyzer.jsregex.matching import escape

LITERAL = r"\d+(?:\.\d+)?|[Tt]rue|[Ff]alse|None|nil|null|undefined"
_API = lazy_regex(
    r"(?:await |new )?(?P<name>\.?[A-Za-z_$][\w$]*(?:(?:\.|::)[A-Za-z_$][\w$]*)*!?)"
    r"(?:(?P<call>\()(?P<arguments>.*?)\)?)?;?"
)
IDIOMS = {
    "as any": r"\bas any\b",
    "as unknown as": r"\bas unknown as\b",
    "except:": r"\bexcept\s*:",
    "== None": r"[=!]= None\b",
    "interface{}": r"\binterface\{\}",
    "@ts-ignore": r"@ts-ignore\b",
}
# Whether one of these is right depends on what it is called on and why.
EVERYDAY = frozenset(
    """
    abs add all allsettled any append apply assert assign at bool bytes call cap ceil clear clone
    close collect concat contains copy count debug decode default delete dict dump dumps each encode
    endswith entries enumerate equal err error errorf every exists expect extend false fatal fetch
    filter find first float floor foreach format from get has id includes index indexof info input
    insert int into is isinstance items iter join keys last len length list load loads log lower
    make map match max min name new next none now number object ok open parse path pop print printf
    println push put race range read reduce remove replace require resolve round run search send set
    size sleep slice some sort sorted splice split sprintf start startswith stop str string
    stringify strip sum super test then time tostring trim true tuple type update upper value values
    wait warn warning write zip
    """.split()
)


class CodeShape(NamedTuple):
    name: str
    """The whole dotted name, or the idiom."""
    call: bool = False
    argument: str = ""
    """A fixed argument that makes the call bad, such as `shell=True`."""
    on_anything: bool = False
    """A bare name that the evidence also shows as a method, or under a module's name."""

    @property
    def parts(self) -> list[str]:
        return re.split(r"\.|::", self.name.rstrip("!"))

    @property
    def code(self) -> str:
        return self.name + (f"({self.argument})" if self.call else "")

    @property
    def pattern(self) -> str:
        if self.name in IDIOMS:
            return IDIOMS[self.name]
        start = "" if self.name[0] in ".$" else r"\b"
        if self.call and len(self.parts) == 1 and not self.on_anything:
            # `eval(` is not `model.eval(`, and to define a name is not to call it.
            start = r"(?<![\w.$])(?<!def )"
        if not self.call:
            return start + escape(self.name) + r"\b"
        if not self.argument:
            return start + escape(self.name) + r"\("
        key, equals, value = self.argument.rpartition("=")
        if equals:
            return rf"{start}{escape(self.name)}\([^)]*\b{key}\s*=\s*{escape(value)}\b"
        return rf"{start}{escape(self.name)}\(\s*{escape(value)}\s*\)"


def are_siblings(old: CodeShape, cure: str) -> bool:
    """Two everyday functions of one module, such as `floor` and `ceil`: each has its place."""
    new = CodeShape(cure.partition("(")[0]).parts
    everyday = {old.parts[-1].lower(), new[-1].lower()} <= EVERYDAY
    return everyday and old.parts[:-1] == new[:-1] and not old.argument


def contrasted_shape(bad: str, good: str) -> CodeShape | None:
    """What to ban, given a piece of bad code and its cure; None if it has no fixed shape."""
    if idiom := next((each for each in IDIOMS if each in bad and each not in good), None):
        return CodeShape(idiom)
    before, after = _API.fullmatch(bad), _API.fullmatch(good)
    if not before:
        return None
    shape = CodeShape(before["name"], bool(before["call"]))
    if after and after["name"] == before["name"]:
        fixed = re.findall(rf"(?:^|, ?)((?:\w+=)?(?:{LITERAL}))(?=,|$)", before["arguments"] or "")
        dropped = [each for each in fixed if each not in (after["arguments"] or "")]
        # Another number in the same place is tuning.
        retuned = bool(dropped) and dropped[0][-1].isdigit() and re.search(r"\d", good)
        return shape._replace(argument=dropped[0]) if dropped and not retuned else None
    last = shape.parts[-1]
    is_file = re.fullmatch(r"py|[jt]sx?|go|rs|s?css|md|json|ya?ml|toml|txt", last)
    if not shape.call and (last.isupper() or is_file or len(shape.parts) == 1):
        return None  # A constant, a file or a local: the arrow is a mapping or a rename.
    if last.lower() in EVERYDAY and len(list(filter(None, shape.parts))) == 1:
        return None
    return shape
