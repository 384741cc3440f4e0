import random

import pytest

from analyzer.jsregex.globs import glob_to_regex
from analyzer.jsregex.matching import matcher
from analyzer.rules import citadel_gate

SEARCH = """cases => cases.map(([pattern, texts]) => {
  try { const regex = RegExp(pattern); return texts.map(text => text.search(regex)); }
  catch { return null; }
})"""
ATOMS = [
    *"ab_ 1.é😀{}]-/",
    *r"\w \W \d \D \s \S \n \. \- \/ \x61 \u00e9 \0 \12 \8 \cJ \c \k \e \A \p{L} \1".split(),
    *r"[ab] [^a] [a-z] [^] [] [\w-] [\d-a] [\b] [\s\S] [😀] [^\W_] [z-a] [[:alpha:]] [\c1]".split(),
    *r"^ $ \b \B".split(),
]
QUANTIFIERS = [""] * 12 + "* + ? *? +? {2} {1,2} {2,} {,2} {2,1} ++".split()
OPENINGS = "( (?: (?: (?= (?! (?<= (?<! (?<n> (?i: (?P<n>".split()
LETTERS = "aaabbb_ 1\n\r.é😀\u2028\xa0\x1c٣{}A-\\c"


def random_pattern(rng, depth=0):
    def term():
        if depth < 2 and rng.random() < 0.25:
            return (
                f"{rng.choice(OPENINGS)}{random_pattern(rng, depth + 1)}){rng.choice(QUANTIFIERS)}"
            )
        return rng.choice(ATOMS) + rng.choice(QUANTIFIERS)

    branches = 1 + (rng.random() < 0.25)
    return "|".join("".join(term() for _ in range(rng.randint(1, 3))) for _ in range(branches))


@pytest.mark.parametrize("seed", range(4))
def test_we_match_exactly_as_node_does(node, seed):
    rng = random.Random(seed)
    cases = [
        (
            random_pattern(rng),
            ["".join(rng.choices(LETTERS, k=rng.randint(0, 8))) for _ in range(25)],
        )
        for _ in range(1500)
    ]
    accepted = matched = 0
    for (pattern, texts), theirs in zip(cases, node(SEARCH, cases), strict=True):
        # Newer versions of node allow modifiers and repeated names, which node 20 does not.
        if "(?i:" not in pattern and pattern.count("(?<n>") < 2:
            assert (citadel_gate.syntax_error(pattern) is None) == (theirs is not None), pattern
        if citadel_gate.flaw(pattern) is None:
            ours = [next(matcher(pattern).spans(text), (-1,))[0] for text in texts]
            assert ours == theirs, (pattern, texts)
            accepted += 1
            matched += max(ours) >= 0
    assert accepted > 400 and matched > 200


@pytest.mark.parametrize(
    "pattern",
    [r"(a+)+$", r"(a|a)*b", r"(\w+\s?)*;", r"(.*,)*x", r"(?:a|ab|b)+c", r"(?=(x*)*y)", r".*a.*b.*c.*d",
     r"[\s\S]*a[\s\S]*b", r"(?:a?){30}a{30}", "a?" * 25 + "a" * 25, r"a{1000000}"],
)  # fmt: skip
def test_patterns_that_could_hang_are_refused(pattern):
    assert citadel_gate.flaw(pattern)


@pytest.mark.parametrize(
    "pattern",
    [r"(?:[^/]+/)*x", r"(?:ab|ac)*d", r"f\((?:(?!id).)*\)", r"\w+\s*=\s*\w+\(\s*\)", r"a.*b.*c"],
)
def test_ordinary_patterns_are_not(pattern):
    assert citadel_gate.flaw(pattern) is None


@pytest.mark.parametrize(
    ("glob", "inside", "outside"),
    [
        ("**/*.py", ["a.py", "a/b/c.py"], ["a.pyc", "apy"]),
        ("*.py", ["a.py", "a/b.py"], ["a.ts"]),
        ("src/*.py", ["src/a.py"], ["src/a/b.py", "x/src/a.py"]),
        ("src/**/*.{ts,tsx}", ["src/a.ts", "src/a/b.tsx"], ["src/a.js"]),
        ("{**/package.json,.github/**}", ["package.json", ".github/a/b"], ["xgithub/a"]),
        ("app/{a,{b,c}}/?.py", ["app/c/x.py"], ["app/d/x.py", "app/a/xy.py"]),
        ("v[0-9]/[!_]*.go", ["v1/a.go"], ["v1/_a.go", "vx/a.go"]),
        ("**/*.py, web/*.{ts,js}", ["a/b.py", "web/a.js"], ["a.ts"]),
        (" *.py,", ["a.py"], ["a.ts"]),
        ("docs/", ["docs/a/b.md"], ["docs2/a"]),
        ("a+b (1)/*.rs", ["a+b (1)/x.rs"], ["aab 1/x.rs"]),
    ],
)
def test_globs_under_node(node, glob, inside, outside):
    pattern = glob_to_regex(glob)
    expected = [True] * len(inside) + [False] * len(outside)
    assert [at >= 0 for at in node(SEARCH, [(pattern, inside + outside)])[0]] == expected
    assert list(map(matcher(pattern).test, inside + outside)) == expected
    assert citadel_gate.flaw(pattern) is None
