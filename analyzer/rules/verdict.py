"""The few lines that `learn rules doctor` opens with: how things stand, and what to do next."""

from collections import Counter
from collections.abc import Iterator

from analyzer.base.lazy_regex import lazy_regex
from analyzer.rules.diagnose import OTHER_FILE_TYPE, Consultation
from analyzer.text.escaping import plural

# What differs from one rule to the next within one kind of fault.
_PARTICULARS = lazy_regex(r"^(duplicate) of .*|^(slow): .*|(JavaScript regex): .*| \(as in .*\)")


def summary(seen: Consultation, guards_live: int, guards: int) -> Iterator[str]:
    live, count = sum(each.live for each in seen.diagnoses), len(seen.diagnoses)
    yield (
        f"{live} of {plural(count, 'rule')} live in Citadel's hook; "
        f"{seen.enforced} enforced by `learn check` and our edit hook."
        + f" {guards_live} of {plural(guards, 'guard')} live."
        * bool(guards)
    )
    yield from (f"{each.cause}." for each in seen.silences)
    yield from seen.repeated_keys
    if seen.unverified:
        yield "An update of Citadel also makes its receipt stale. `--citadel .citadel` asks it."
    steps = list(_steps(seen, guards - guards_live))
    yield from (f"{'Then' if at else 'Next'}: {step}." for at, step in enumerate(steps))


def faults(seen: Consultation) -> Iterator[str]:
    """Each kind of fault, with how many rules have it."""
    kinds = Counter(
        _PARTICULARS.sub(r"\1\2\3", problem) for each in seen.diagnoses for problem in each.faults
    )
    return (f"{count:4}  {kind}" for kind, count in kinds.most_common())


def _steps(seen: Consultation, dead_guards: int) -> Iterator[str]:
    ailing = [each for each in seen.diagnoses if each.faults]
    quiet = sum(bool(each.repaired) and each.repair_is_quiet for each in ailing)
    nagging = sum(bool(each.repaired) for each in ailing) - quiet
    for folder in seen.elsewhere:
        yield f"{folder} has rules of its own: run `learn rules doctor --project {folder}`"
    if seen.separable:
        yield "`learn rules doctor --fix` separates the rules that a merge ran together"
    elif seen.repeated_keys:
        yield "keep one of each repeated key"
    if quiet:
        yield f"`learn rules doctor --fix` repairs {plural(quiet, 'rule')}"
    if nagging:
        yield (
            f"{plural(nagging, 'rule')} would fire on existing code or slow the hook once "
            "repaired: `learn rules doctor --fix NAME` repairs one all the same"
        )
    left = (each.faults for each in ailing if not each.repaired)
    # A rule for a Dockerfile is not broken: `learn check` runs it.
    if by_hand := sum(not all(f.startswith(OTHER_FILE_TYPE) for f in each) for each in left):
        yield f"edit or remove {plural(by_hand, 'rule')} that --fix cannot repair"
    if dead_guards:
        yield f"add again or remove {plural(dead_guards, 'guard')} that cannot speak"
    if seen.pending:
        yield f"`learn rules accept --pending` merges {plural(seen.pending, 'proven rule')}"
    yield from (each.remedy for each in seen.silences)
