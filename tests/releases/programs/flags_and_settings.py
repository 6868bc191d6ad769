"""Prints each command, flag and setting of the release that runs it, one to a line."""

from whist_cli.commands import whist
from whist_service.settings import Settings


def describe(path, command):
    print(path)
    for parameter in command.params:
        is_option = parameter.param_type_name == "option"
        for flag in parameter.opts if is_option else ():
            print(path, flag, "alone" if parameter.is_flag else "VALUE")
    for name, each in getattr(command, "commands", {}).items():
        describe(f"{path} {name}", each)


describe("whist", whist)
for setting, field in Settings.model_fields.items():
    print(f"WHIST_{setting.upper()}={field.default}")
