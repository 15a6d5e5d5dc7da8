"""Typer and Click have broken each other's help before, which only shows when it is printed."""

import pytest
from typer.main import get_command
from typer.testing import CliRunner

from rdfkbc.cli.main import app


@pytest.mark.parametrize("command", sorted(get_command(app).commands))
def test_every_command_has_help(command):
    result = CliRunner().invoke(app, [command, "--help"])
    assert result.exit_code == 0 and f" {command} [OPTIONS]" in result.output
