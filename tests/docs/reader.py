"""A reader of the manual, who types each example in turn."""

import ast
import os
import re
import shlex
import socket
import subprocess
import tomllib
from pathlib import Path

import pytest
import typer.main

from sketchyscene import MissingExtraError
from sketchyscene.cli import app, main
from sketchyscene.cli.studio import PORT
from tests.docs.pages import ROOT
from tests.studio.running import Server

EXTRAS = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]
OPTIONAL_MODULES = {"torch", "torchvision", "timm", "transformers", "safetensors"}
SHELL_SIGNS = set("();<>|&")
STRICT_SHELL = 'set -eo pipefail; curl() { command curl --fail-with-body --silent --show-error "$@"; }; '


def command_lines(block):
    """Each with its words, of which the shell's operators are some."""
    for line in block.text.replace("\\\n", " ").splitlines():
        lexer = shlex.shlex(line, posix=True, punctuation_chars=True)
        lexer.whitespace_split = True
        if words := list(lexer):
            yield line, words


def is_operator(word):
    return bool(word) and set(word) <= SHELL_SIGNS


def parse_only(block):
    """Fail on a verb, option, extra or import that does not exist."""
    if block.language == "python":
        imports = [node for node in ast.parse(block.text).body if isinstance(node, ast.Import | ast.ImportFrom)]
        exec(compile(ast.Module(imports, []), block.place, "exec"), {})
        return
    for line, words in command_lines(block):
        _check_extras(line)
        start = next((at for at, word in enumerate(words, 1) if word.rpartition("/")[2] == "sketchyscene"), None)
        if start:
            end = next((at for at in range(start, len(words)) if is_operator(words[at])), None)
            parse_arguments(words[start:end])


def _check_extras(line):
    for names in re.findall(r"pip install .*?\[(.+?)\]", line):
        assert set(names.split(",")) <= set(EXTRAS), line


def parse_arguments(arguments):
    command = typer.main.get_command(app)
    while hasattr(command, "commands"):
        command, arguments = command.commands[arguments[0]], arguments[1:]
    command.make_context(command.name, arguments)


class Reader:
    """Works in the current folder. The studio gets a free port of loopback in place of its usual one."""

    def __init__(self):
        self._variables, self._studio = {"__name__": "__main__"}, None
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self._port = probe.getsockname()[1]

    def follow(self, block):
        block.text = block.text.replace(str(PORT), str(self._port))
        try:
            self._follow(block)
        except ModuleNotFoundError as error:
            if error.name not in OPTIONAL_MODULES:
                raise
            pytest.skip(f"{block.place} needs {error.name}")
        except MissingExtraError as error:
            pytest.skip(f"{block.place}: {error}")

    def stop_studio(self):
        if self._studio:
            self._studio.__exit__()
            self._studio = None

    def _follow(self, block):
        if block.file:
            Path(block.file).write_text(block.text, encoding="utf-8")
        elif block.not_run:
            parse_only(block)
        elif block.language == "python":
            exec(compile(block.text, block.place, "exec"), self._variables)
        else:
            *others, last = command_lines(block)
            for line, words in others:
                assert self._status(line, words) == 0, f"{block.place}: {line}"
            assert self._status(*last) == block.exits, f"{block.place}: {last[0]}"

    def _status(self, line, words):
        if "pip" in words and "install" in words:
            _check_extras(line)
        elif words[:2] == ["sketchyscene", "studio"]:
            self._start_studio([word for word in words[2:] if word != "&"])
        elif words[0] != "sketchyscene" or any(is_operator(word) or set(word) & set("*$") for word in words):
            return subprocess.run(["bash", "-c", STRICT_SHELL + line], stdin=subprocess.DEVNULL).returncode
        else:
            return _in_this_process(words[1:])
        return 0

    def _start_studio(self, options):
        self.stop_studio()
        studio = Server("studio-data", *options, "--host", "127.0.0.1")
        studio.port = self._port
        self._studio = studio.start()


def _in_this_process(arguments):
    """Saves the second that each command takes to start."""
    with pytest.raises(SystemExit) as stop:
        main([os.path.expanduser(argument) for argument in arguments])  # noqa: PTH111, which would drop a last slash
    if isinstance(stop.value.__context__, MissingExtraError):
        raise stop.value.__context__
    return stop.value.code
