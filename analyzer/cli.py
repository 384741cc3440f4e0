"""The entry point: dispatch, the one error boundary, and exit codes."""

import gc
import os
import sys

DONE, BAD_INPUT, OUR_BUG, INTERRUPTED = 0, 2, 3, 130


def main(argv: list[str] | None = None) -> int:
    words = sys.argv[1:] if argv is None else argv
    if words[:1] == ["hook"] and words[1:] not in (["--help"], ["-h"]):
        from analyzer.agent.hook import respond

        return respond(words)
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # Closed by the caller, as with `>&-`.
            setattr(sys, name, os.fdopen(os.open(os.devnull, os.O_RDWR), mode))
    # What we print is the sources' text, whatever the locale can show.
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")

    import atexit

    # We build many small objects and few cycles, so frequent collections only cost time.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)  # Nor need the last one walk them all on the way out.
    from importlib import import_module

    from analyzer.base.errors import LearnError
    from analyzer.commands.arguments import parse_arguments, verb_hint

    try:
        arguments = parse_arguments(words)
        code: int = import_module(f"analyzer.commands.{arguments.module}").run(arguments)
        sys.stdout.flush()
        return code
    except LearnError as error:
        return _fail("\n".join(filter(None, (str(error), verb_hint(words)))), BAD_INPUT)
    except SystemExit as refusal:  # argparse has said what is wrong.
        if refusal.code and (hint := verb_hint(words)):
            return _fail(hint, BAD_INPUT)
        raise
    except KeyboardInterrupt:
        return _fail("Interrupted. Every file is whole.", INTERRUPTED)
    except BrokenPipeError:  # The reader has what it wanted, as with `| head`.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return DONE
    except OSError as error:
        return _fail(f"{error.filename or 'learn'}: {error.strerror or error}.", BAD_INPUT)
    except Exception as error:
        if os.environ.get("LEARN_DEBUG"):
            raise
        advice = "Please report it; LEARN_DEBUG=1 shows the traceback."
        return _fail(f"learn hit a bug ({type(error).__name__}: {error}). {advice}", OUR_BUG)


def _fail(message: str, code: int) -> int:
    from analyzer.commands.output import notify

    notify([message])
    return code
