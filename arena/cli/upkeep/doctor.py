"""The command `doctor`."""

from collections.abc import Iterable

import click

from arena.checks.self_tests import Finding, guard_findings, toolchain_findings
from arena.execution.runtime import open_runtime
from arena.store.home import Home


@click.command()
@click.pass_obj
def doctor(home: Home) -> None:
    """Show which protections and toolchains work on this host."""
    with open_runtime(home) as runtime:
        sandbox_config = runtime.sandbox_config
        if sandbox_config.obstacle:
            is_safe = _report("The sandbox", [Finding("confinement", sandbox_config.obstacle)])
        else:
            is_safe = _report("In the sandbox, a bot", guard_findings(sandbox_config))
        _report("Toolchains", toolchain_findings(sandbox_config))
    if not is_safe:
        click.echo("Do not run strangers' code on this host until that is fixed.")
        click.get_current_context().exit(1)
    click.echo("The sandbox works on this host.")


def _report(title: str, findings: Iterable[Finding]) -> bool:
    """Print the findings, and return whether every essential one is in order."""
    click.echo(f"{title}:")
    in_order = True
    for subject, problem, essential, hint in findings:
        if problem is None:
            click.echo(f"  ok       {subject}")
        else:
            told = f"{subject}: {problem}. {hint}".rstrip()
            click.echo(f"  {'FAILED ' if essential else 'missing'}  {told}")
            in_order = in_order and not essential
    click.echo()
    return in_order
