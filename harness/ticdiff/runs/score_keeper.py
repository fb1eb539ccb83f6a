"""Following a game for what speedrunning's categories ask, by dsda-doom's rules."""

from collections import Counter

from ticdiff.engine.core import flags, recorder, weapons
from ticdiff.engine.core.definitions import SPRITES
from ticdiff.engine.core.recorder import Recorder
from ticdiff.engine.game import Game
from ticdiff.engine.state.level import Sector
from ticdiff.engine.state.player import Player
from ticdiff.engine.state.thing import Thing
from ticdiff.runs.levels import LevelFigures, Share

_WANTED = (
    recorder.LOAD | recorder.FINISH | recorder.SPAWN | recorder.HATCH | recorder.RESURRECT
) | (recorder.RESPAWN | recorder.FIRE | recorder.DAMAGE | recorder.DEATH | recorder.TARGET)
_TELEFRAG = 10_000
_TYSON_WEAPONS = (weapons.FIST, weapons.PISTOL, weapons.CHAINSAW)
_UNCOUNTED_MONSTERS = ("lost-soul", "boss-brain")
_WEAPON_SPRITES = {
    SPRITES.index(name) for name in ("SHOT", "SGN2", "MGUN", "LAUN", "PLAS", "BFUG", "CSAW")
}


def _is_enemy(thing: Thing) -> bool:
    return thing.flags & (flags.COUNT_KILL | flags.FRIEND) == flags.COUNT_KILL


class ScoreKeeper(Recorder):
    """Give it a game that has not started."""

    def __init__(self, game: Game, is_boom: bool = False) -> None:
        """From Boom on, the game itself credits each kill as dsda-doom does."""
        super().__init__(_WANTED | recorder.KILL * is_boom)
        self._is_boom = is_boom
        self.levels: list[LevelFigures] = []
        """With the kills that the game counts."""
        self.dsda_levels: list[LevelFigures] = []
        """With those that dsda-doom counts: each of the map's monsters once, whoever killed it."""
        self.has_monsters = self.has_weapons = False
        self.hurt_a_monster = self.was_hurt = self.was_attacked = False
        self.was_reborn = self.fired_beyond_tyson = False
        self.missed_monsters = self.missed_weapons = 0
        self.fell_short_of_kills = False
        self._game = game
        self._begin_level()
        game.session.log.record_with(self)

    def _begin_level(self) -> None:
        self._kills: Counter[int] = Counter()
        self._repeats: Counter[int] = Counter()
        """By player, the kills that are taken off again."""
        self._hatched: set[Thing] = set()
        self._lit_barrels: set[Thing] = set()
        self._last_enemies: dict[Thing, Thing | None] = {}

    def add(self, kind: int, actor: object, subject: object, amount: int, detail: object) -> None:
        by, other = (it if isinstance(it, Thing) else None for it in (actor, detail))
        if kind == recorder.LOAD:
            self._begin_level()
        elif kind == recorder.FINISH:
            self._finish_level(amount)
        elif kind == recorder.FIRE:
            self.fired_beyond_tyson |= amount not in _TYSON_WEAPONS
        elif kind == recorder.RESPAWN:
            self.was_reborn |= isinstance(subject, Player)
        elif kind == recorder.TARGET and by:
            if not self._last_player_fought(by):
                self._last_enemies[by] = other
        elif isinstance(subject, Thing):
            if kind == recorder.SPAWN:
                self._spawned(subject)
            elif kind == recorder.HATCH:
                self._hatched.add(subject)
            elif kind == recorder.DAMAGE:
                self._damaged(subject, by, other, amount)
            elif kind == recorder.DEATH and subject.flags & flags.COUNT_KILL:
                self._credit(None if self._is_boom else self._killer(subject, by), subject)
            elif kind == recorder.KILL and isinstance(actor, Player):
                self._credit(actor, subject)
            elif kind == recorder.RESURRECT:
                self._raised(subject, by)

    def _spawned(self, thing: Thing) -> None:
        self.has_monsters |= bool(thing.flags & flags.COUNT_KILL)
        self.has_monsters |= thing.info.name in _UNCOUNTED_MONSTERS
        self.has_weapons |= thing.state.sprite in _WEAPON_SPRITES
        # The object may have been another thing before.
        self._hatched.discard(thing)
        self._lit_barrels.discard(thing)
        self._last_enemies.pop(thing, None)

    def _damaged(
        self, victim: Thing, source: Thing | None, inflictor: Thing | None, damage: int
    ) -> None:
        is_players_doing = bool(source and source.player) or inflictor in self._lit_barrels
        if is_players_doing and damage != _TELEFRAG:
            if victim.info.name == "barrel":
                self._lit_barrels.add(victim)
            elif victim.player is None:
                self.hurt_a_monster = True
        if victim.player:
            self.was_hurt = True
            self.was_attacked |= inflictor is not None or isinstance(self.acting, Sector)

    def _last_player_fought(self, monster: Thing) -> Player | None:
        enemy = self._last_enemies.get(monster)
        return enemy.player if enemy and enemy.health > 0 else None

    def _killer(self, monster: Thing, source: Thing | None) -> Player | None:
        session = self._game.session
        killer = source.player if source else None
        if killer is None and not session.options.netgame:
            killer = session.slots[0]
        elif killer is None and not session.options.deathmatch:
            killer = self._last_player_fought(monster) or session.players[0]
        return killer

    def _credit(self, killer: Player | None, monster: Thing) -> None:
        if killer:
            self._kills[killer.number] += 1
            self._repeats[killer.number] += monster in self._hatched

    def _raised(self, monster: Thing, vile: Thing | None) -> None:
        if vile in self._hatched:
            self._hatched.add(monster)
        if _is_enemy(monster) and monster not in self._hatched and self._kills:
            self._repeats[min(self._kills)] += 1

    def _finish_level(self, tics: int) -> None:
        world = self._game.world
        players = world.players
        level = LevelFigures(
            world.level.data.name,
            tics,
            Share(tuple(player.kills for player in players), world.total_kills),
            Share(tuple(player.items for player in players), world.total_items),
            Share(tuple(player.secrets for player in players), world.total_secrets),
            world.exit_is_secret,
        )
        kills = tuple(self._kills[it.number] - self._repeats[it.number] for it in players)
        self.levels.append(level)
        self.dsda_levels.append(level._replace(kills=Share(kills, world.total_kills)))
        self.fell_short_of_kills |= self._kills.total() < world.total_kills
        for thing in world.things():
            is_alive = _is_enemy(thing) and thing.health > 0
            self.missed_monsters += is_alive and thing not in self._hatched
            self.missed_weapons += thing.state.sprite in _WEAPON_SPRITES
