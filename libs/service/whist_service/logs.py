"""Logs go to standard error: readable on a terminal, and JSON anywhere else."""

import logging
import sys

import structlog
from structlog.typing import Processor


def configure_logs(level: str) -> None:
    annotate: list[Processor] = [
        structlog.processors.add_log_level,
        structlog.processors.TimeStamper(fmt="iso"),
        # Plain text only: a traceback that showed local variables would show cards.
        structlog.processors.format_exc_info,
    ]
    render: Processor = (
        # With repr, a control character in someone's text cannot reach the terminal.
        structlog.dev.ConsoleRenderer(
            repr_native_str=True, exception_formatter=structlog.dev.plain_traceback
        )
        if sys.stderr.isatty()
        else structlog.processors.JSONRenderer()
    )
    structlog.configure(
        processors=[*annotate, render],
        wrapper_class=structlog.make_filtering_bound_logger(level),
        logger_factory=structlog.WriteLoggerFactory(sys.stderr),
    )
    from_libraries = logging.StreamHandler()
    from_libraries.setFormatter(
        structlog.stdlib.ProcessorFormatter(processor=render, foreign_pre_chain=annotate)
    )
    logging.basicConfig(handlers=[from_libraries], level=logging.WARNING, force=True)
