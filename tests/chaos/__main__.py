"""`make chaos`. docs/faults.md says what it does."""

import shutil
import sys
import tempfile
from pathlib import Path

import click

from tests.chaos.faults import ARCHIVES, OF_SERVICES, of_archive, of_store
from tests.chaos.run import Plan, run
from tests.chaos.stores import Cluster, OneNode, Sentinel

SHAPES = {"one-node": OneNode, "cluster": Cluster, "sentinel": Sentinel}


@click.command()
@click.argument("shapes", nargs=-1, type=click.Choice(SHAPES))
@click.option("--matches", default=Plan.matches, show_default=True, help="In play at once.")
@click.option("--faults", default=Plan.faults, show_default=True)
@click.option("--archive", default=Plan.archive, show_default=True, type=click.Choice(ARCHIVES))
@click.option("--seed", default=Plan.seed, show_default=True)
@click.option("--no-persistence", is_flag=True, help="Shows that the run can fail. It has no archive.")
def main(shapes, no_persistence, **plan):
    """Play under faults on each shape of store: by default one node, and then a cluster."""
    clean = True
    if no_persistence:  # An archive would refuse the emptied store, so that no process could start.
        plan["archive"] = "none"
    for shape in shapes or ("one-node", "cluster"):
        folder = Path(tempfile.mkdtemp(prefix="wye-chaos-"))
        with SHAPES[shape](folder, durable=not no_persistence, partitions=shape != "sentinel") as store:
            sorts = [OF_SERVICES, of_store(store), of_archive(plan["archive"])]
            verdict, struck = run(
                store, folder, Plan(**plan), sorts, say=lambda line: click.echo(line, err=True)
            )
        click.echo(f"\n{shape}, {struck.total()} faults: {dict(struck.most_common())}\n{verdict}")
        if verdict.is_clean:
            shutil.rmtree(folder)
        else:
            click.echo(f"FAILED. The data and the logs are in {folder}.")
            clean = False
    sys.exit(not clean)


main()
