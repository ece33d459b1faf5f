"""The `ccglab-bridge` command. Each subcommand parses options, calls the library and prints."""

import atexit
import gc
import os
import signal
import sys
from importlib import import_module

import click

from ccglab_bridge import __version__
from ccglab_bridge.cli.console import prepare_streams, reporting
from ccglab_bridge.errors import BridgeError

# What `--help` lists. Each command is the function `command` in the module of its name, imported
# only when it runs.
USES = {
    "Reproduce a thesis": {
        "reproduce": "Run a thesis end to end, its tables beside ours.",
        "report": "Write a run as one HTML page.",
        "compare": "Compare two runs, models or grammars.",
        "doctor": "Say what was found of SBCL, CCGlab and data.",
        "download": "Download the SIGMORPHON 2016 tables, and Turkish vectors.",
        "clean": "Clean a Turkish corpus.",
        "embed": "Train word2vec vectors.",
        "segment": "Segment words with word vectors.",
        "genlex": "Generate a lexicon with MorphoGenLex.",
    },
    "Annotate a text": {
        "annotate": "Gloss and tag a text, each word in its sentence.",
        "analyze": "Turn words into meanings.",
    },
    "Learn a language": {
        "learn": "Learn a model from a word table, treebank or glossed text.",
        "generate": "Turn lemmas and tags into words.",
        "paradigm": "Draw a lemma's forms as a table.",
        "evaluate": "Score a model.",
        "inspect": "Browse or check a model, grammar or run.",
        "convert": "Write a model as a transducer.",
    },
    "Write a grammar": {
        "parse": "Show the derivations and ranked meanings of an input.",
        "evaluate": "Run a test suite.",
        "generate": "Turn logical forms into tokens.",
        "type-raise": "Add type-raising rules.",
        "train": "Train a grammar's weights.",
        "learn": "Learn entries from sentences and their meanings.",
        "convert": "Convert between CCGlab's file formats.",
    },
}
COMMANDS = list(dict.fromkeys(name for commands in USES.values() for name in commands))


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"{__name__}.{cmd_name.replace('-', '_')}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, COMMANDS))
        for use, commands in USES.items():
            with formatter.section(use):
                formatter.write_dl([(name.ljust(width), summary) for name, summary in commands.items()])

    def invoke(self, ctx: click.Context) -> object:
        try:
            with reporting():
                return super().invoke(ctx)
        except BridgeError as error:
            raise click.ClickException(str(error)) from None
        except MemoryError:
            raise click.ClickException("out of memory; use a smaller input, or a machine with more") from None
        except BrokenPipeError:
            raise
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(f"{place}{error.strerror or error}") from None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="ccglab-bridge")
def bridge() -> None:
    """Learn morphemes with their meanings as a probabilistic CCG; analyse and generate words."""


def main() -> None:
    if sys.getfilesystemencoding() == "ascii":
        # Such a locale would garble words and file names on the command line.
        os.execv(sys.executable, [sys.executable, "-P", "-X", "utf8", "-m", "ccglab_bridge", *sys.argv[1:]])
    # One BLAS thread keeps sums in one order on any number of cores, and starts faster.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Lexicons and charts are millions of objects that stay alive; rescanning them, even at exit, is waste.
    gc.set_threshold(1_000_000, 20, 100)
    atexit.register(gc.freeze)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    prepare_streams()
    bridge(prog_name="ccglab-bridge")
