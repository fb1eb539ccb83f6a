"""From the names on a command line to a plan that every target can follow."""

import contextlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from ticdiff.campaign.plan import Plan
from ticdiff.campaign.variation import NOTHING, Vary
from ticdiff.case import exceeds_vanilla
from ticdiff.compare.acceptance import STRICT, Acceptance
from ticdiff.errors import InputError, SetupError
from ticdiff.formats.boom_options import BOOM_COMPATIBILITY, BoomOptions, default_options
from ticdiff.formats.version import VANILLA_COMPLEVELS, GameVersion, map_names
from ticdiff.formats.wad import Wad
from ticdiff.generate.features import parse_features
from ticdiff.loading import find_iwad, load_wad, parse_complevel, parse_game_version, read_patches
from ticdiff.loading.checks import wad_warnings
from ticdiff.loading.wad_refs import WadRef, tiny_iwads
from ticdiff.loading.wads import DEFAULT_EPISODIC_IWAD, DEFAULT_IWAD, holds_only_episodes
from ticdiff.targets import command
from ticdiff.targets.ports.descriptors import PORT_NAMES
from ticdiff.targets.ports.under_test import AS_IT_COMES, TargetSetup
from ticdiff.targets.references import LIMIT_REMOVING_REFERENCES, references_for
from ticdiff.targets.registry import require_rules


@dataclass(frozen=True)
class GameOptions:
    """The options that say what is played."""

    features: str | None = None
    iwad: str | None = None
    files: Sequence[str] = ()
    own_maps: bool = False
    deh: Sequence[str] = ()
    dehlump: bool = False
    game_version: str | None = None
    complevel: int | str | None = None

    @property
    def rules(self) -> BoomOptions | None:
        """The usual options of the complevel, or None for vanilla."""
        level = None if self.complevel is None else parse_complevel(self.complevel)
        return None if level is None or level in VANILLA_COMPLEVELS else default_options(level)

    def default_references(self) -> tuple[str, str]:
        """Chocolate Doom can be none if it cannot load all the maps of the files."""
        for wad in map(load_wad, self.files if self.rules is None else ()):
            with contextlib.suppress(InputError):
                if any(exceeds_vanilla(wad, name) for name in map_names(wad)):
                    return LIMIT_REMOVING_REFERENCES
        return references_for(self.rules)

    @property
    def version(self) -> GameVersion | None:
        """The one game version that is asked for, if any."""
        if self.game_version:
            return None if self.rules else parse_game_version(self.game_version)
        return VANILLA_COMPLEVELS.get(parse_complevel(self.complevel)) if self.complevel else None


def make_plan(
    target: str,
    references: Sequence[str],
    game: GameOptions,
    out: Path,
    *,
    runner: str = "auto",
    ignore: Sequence[str] = (),
    acceptance: Acceptance = STRICT,
    timeout: float | None = None,
    setup: TargetSetup = AS_IT_COMES,
    vary: Vary = NOTHING,
    base: str = "",
    on_cluster: bool = False,
    note: Callable[[str], None] = lambda _: None,
) -> tuple[Plan, list[Wad]]:
    """The plan, and the WADs that it names. The ports are set up, unless a cluster plays them."""
    names = (target, *references)
    features, lacking = parse_features(game.features), _lacking_placeholders(names)
    rules = game.rules
    _check_rules(rules, names, lacking)
    files = [load_wad(name) for name in game.files]
    own_maps = game.own_maps or bool(map_names(*files))
    _check_game(game, own_maps, lacking)
    warnings = [
        it for wad in files for it in wad_warnings(wad, dehlump=game.dehlump, boom=bool(rules))
    ]
    patch = read_patches(game.deh, warnings.append, boom=bool(rules))
    for warning in warnings:
        note(f"warning: {warning}")
    if "files" in lacking and not own_maps:
        note("The command has no {files}, so only inputs are generated, on the IWAD's own maps.")
        own_maps = True
    if "versions" in features and (
        missing := [it for it in (*["gameversion"] * (not rules), "iwad") if it in lacking]
    ):
        if game.features is not None:
            raise InputError(lacking[missing[0]], f"the feature 'versions' needs {{{missing[0]}}}")
        note(f"The command has no {{{missing[0]}}}, so the feature 'versions' is left out.")
        features -= {"versions"}

    builds = [name for name in names if name.startswith("build:")]
    if builds and not on_cluster:
        from ticdiff.targets.ports.user_build import describe_build

        for name in builds:
            describe_build(name)  # Its warnings are given here, and not by each worker.
    ports = [name for name in PORT_NAMES if name in names]
    if ports and not on_cluster:
        from ticdiff.targets.ports.runners.choice import choose_runner

        runner = choose_runner(runner, ports).name
    if game.iwad or own_maps:
        episodic = holds_only_episodes(files)
        iwads = [find_iwad(game.iwad or (DEFAULT_EPISODIC_IWAD if episodic else None), runner)]
    elif ports or "iwad" in lacking:
        iwads = _freedoom(runner)
    elif builds:
        iwads = _iwads_for_builds(runner, note)
    else:
        iwads = tiny_iwads()
    if "versions" not in features:
        del iwads[1:]

    plan = Plan(
        target,
        tuple(references),
        tuple(map(WadRef.of, iwads)),
        out,
        features,
        own_maps,
        tuple(map(WadRef.of, files)),
        patch,
        game.dehlump,
        game.version,
        patches="deh" not in lacking,
        ignore=tuple(ignore),
        acceptance=acceptance,
        runner=runner,
        timeout=timeout,
        setup=setup,
        vary=vary,
        base=base,
        complevel=rules.complevel if rules else None,
        sent_wads=(
            *(wad for wad in iwads if wad.path is None),
            *(wad for wad in files if wad.path is None or on_cluster),
        ),
    )
    return plan, [*iwads, *files]


def _freedoom(runner: str) -> list[Wad]:
    return [find_iwad(name, runner) for name in (DEFAULT_IWAD, DEFAULT_EPISODIC_IWAD)]


def _iwads_for_builds(runner: str, note: Callable[[str], None]) -> list[Wad]:
    """Freedoom, on which any port can show a finding by hand. But a build needs no runner."""
    try:
        return _freedoom(runner)
    except SetupError:
        note("Freedoom is not in DOOMWADDIR and no runner can fetch it, so tiny IWADs are used.")
        return tiny_iwads()


def _lacking_placeholders(names: Sequence[str]) -> dict[str, str]:
    """For each placeholder that some command lacks, that command."""
    lacking: dict[str, str] = {}
    for name in names:
        if name.startswith("csv:"):
            raise InputError(name, "a stored trace cannot play new cases: give the program as cmd:")
        if name.startswith(command.PREFIX):
            with contextlib.closing(command.CommandTarget(name)) as program:
                lacking |= dict.fromkeys(set(command.PLACEHOLDERS) - program.placeholders, name)
    return lacking


def _check_rules(rules: BoomOptions | None, names: Sequence[str], lacking: dict[str, str]) -> None:
    for name in names:
        require_rules(name, rules)
    if rules and "complevel" in lacking:
        raise InputError(lacking["complevel"], "--complevel needs the placeholder {complevel}")
    if rules and rules.complevel == BOOM_COMPATIBILITY:
        raise InputError("--complevel", "cases are not generated for Boom's compatibility mode, 7")


def _check_game(game: GameOptions, own_maps: bool, lacking: dict[str, str]) -> None:
    given = {
        "--file": ("files", game.files),
        "--deh": ("deh", game.deh),
        "--dehlump": ("deh", game.dehlump),
        "--gameversion": ("gameversion", game.game_version),
        f"--complevel {game.complevel}": ("gameversion", game.version),
    }
    for option, (placeholder, value) in given.items():
        if value and not own_maps:
            cause = "it applies to your own maps: give a --file that has some, or --own-maps"
            raise InputError(option, cause)
        if value and placeholder in lacking:
            raise InputError(
                lacking[placeholder], f"{option} needs the placeholder {{{placeholder}}}"
            )
