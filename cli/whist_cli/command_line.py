"""What is asked of every command line, whichever command it names."""

from collections.abc import Sequence

import click


def check_command_line(command: click.Command, words: Sequence[str]) -> None:
    """Click would keep only the last of an option's values, and let any bytes pass for text."""
    if isinstance(command, click.Group):
        for at, word in enumerate(words):
            if word in command.commands:
                return check_command_line(command.commands[word], words[at + 1 :])
        return None
    as_typed = click.Command(
        None, command.context_settings, params=[_keeping_all(each) for each in command.params]
    )
    given = as_typed.make_context(None, list(words), resilient_parsing=True).params
    for parameter in command.params:
        if isinstance(values := given.get(parameter.name or ""), str | tuple):
            _check(parameter, [values] if isinstance(values, str) else values)
    return None


def check_text(what: str, text: str) -> str:
    """Python keeps a byte that it cannot decode as a surrogate, which nothing can send."""
    if any("\ud800" <= char <= "\udfff" for char in text):
        raise click.UsageError(f"{what} is not UTF-8 text")
    return text


def _keeping_all(parameter: click.Parameter) -> click.Parameter:
    if not isinstance(parameter, click.Option):
        return click.Argument([parameter.name or ""], nargs=parameter.nargs, required=False)
    names = [*parameter.opts, parameter.name or ""]
    # To click, `is_flag=False` means that the value may be left out.
    return click.Option(names, is_flag=parameter.is_flag or None, multiple=not parameter.is_flag)


def _check(parameter: click.Parameter, values: Sequence[str]) -> None:
    is_option = isinstance(parameter, click.Option)
    name = parameter.opts[-1] if is_option else parameter.human_readable_name
    if is_option and not parameter.multiple and len(set(values)) > 1:
        raise click.UsageError(f"{name} takes one value, and was given {len(set(values))}")
    if not isinstance(parameter.type, click.Path | click.File):  # A file's name may be any bytes.
        for value in values:
            check_text(name, value)
