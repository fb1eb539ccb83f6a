"""The game log: a row of numbers for each thing that happens."""

from typing import Final, NamedTuple, final

from librt.vecs import append, vec
from mypy_extensions import i64

from ticdiff.engine.core import kinds, recorder
from ticdiff.engine.core.recorder import Recorder
from ticdiff.engine.game import Game
from ticdiff.engine.state.level import Line, Sector
from ticdiff.engine.state.player import Player
from ticdiff.engine.state.thing import Thing

NO_NUMBER: Final = -1
PLAYER: Final = "player"
SECTOR: Final = "sector"
LINE: Final = "line"


class Entry(NamedTuple):
    """`actor` and `subject` are `player`, `sector`, `line`, a thing's type or empty."""

    tic: int
    map: str
    event: str
    actor: str
    actor_number: int
    subject: str
    subject_number: int
    amount: int
    detail: str
    rng: int
    acting: int
    """The thing whose action is running or whose turn it is, such as a missile that hits."""


_WIDTH: Final = 11


def _type_of(party: object) -> str:
    if isinstance(party, Thing):
        if party.player is not None:
            return PLAYER if party.player.thing is party else "voodoo-doll"
        return "player-corpse" if party.kind == kinds.PLAYER else party.info.name
    if isinstance(party, Player):
        return PLAYER
    if isinstance(party, Sector):
        return SECTOR
    if isinstance(party, Line):
        return LINE
    return party if isinstance(party, str) else ""


def _number_of(party: object) -> i64:
    if isinstance(party, Thing):
        player = party.player
        return player.number if player is not None and player.thing is party else party.number
    return party.number if isinstance(party, (Player, Sector, Line)) else i64(NO_NUMBER)


@final
class GameLog(Recorder):
    """Records a game from now on. The loading of its first level is tic 0."""

    def __init__(self, game: Game, wanted: i64 = recorder.ALL) -> None:
        super().__init__(wanted)
        self.words: Final[list[str]] = []
        self._places: Final[dict[str, i64]] = {}
        self._game = game
        self._rows = vec[i64]()
        self._is_loading = game.session.tics == 0 and game.world.things_numbered == 0
        self._unnumbered: Final[dict[Thing, list[int]]] = {}
        """The places in the rows that wait for each new thing's number."""
        game.session.log.record_with(self)

    def add(self, kind: i64, actor: object, subject: object, amount: i64, detail: object) -> None:
        if kind == recorder.SPAWN and isinstance(subject, Thing):
            # It may be the object of a thing that never got a number.
            self._unnumbered.pop(subject, None)
        if actor is None:
            actor = self._culprit(subject, detail) if kind == recorder.DAMAGE else self.acting
        session = self._game.session
        self._add_number(0 if self._is_loading else session.log.tic)
        self._add_word(self._game.world.level.data.name)
        self._add_word(recorder.NAMES[kind])
        self._add_party(actor)
        self._add_party(subject)
        self._add_number(amount)
        self._add_word(_type_of(detail))
        self._add_number(session.rng.index)
        self._add_number(self.acting.number if isinstance(self.acting, Thing) else NO_NUMBER)

    def _culprit(self, victim: object, inflictor: object) -> object:
        """What did damage that nobody is blamed for: a blast, a crusher or a floor."""
        if inflictor is not None:
            return inflictor
        if isinstance(victim, Thing) and not isinstance(self.acting, Sector):
            return victim.sector
        return self.acting

    def _add_number(self, number: i64) -> None:
        self._rows = append(self._rows, number)

    def _add_word(self, word: str) -> None:
        self._add_number(self._place_of(word))

    def _place_of(self, word: str) -> i64:
        if word not in self._places:
            self._places[word] = len(self.words)
            self.words.append(word)
        return self._places[word]

    def _add_party(self, party: object) -> None:
        if isinstance(party, Thing) and party.number == NO_NUMBER:
            self._unnumbered.setdefault(party, []).append(len(self._rows))
        self._add_word(_type_of(party))
        self._add_number(_number_of(party))

    def numbered(self) -> None:
        for thing, places in self._unnumbered.items():
            for place in places if thing.number != NO_NUMBER else []:
                # Only now is it known which of a player's bodies are voodoo dolls.
                self._rows[place] = self._place_of(_type_of(thing))
                self._rows[place + 1] = _number_of(thing)
        self._unnumbered.clear()
        self._is_loading = False

    def take_rows(self) -> vec[i64]:
        """The rows since the last call, with places in `words` for text. Call it between tics."""
        rows, self._rows = self._rows, vec[i64]()
        self._unnumbered.clear()
        return rows

    def take(self) -> list[Entry]:
        """The same as entries."""
        rows = self.take_rows()
        return [self._entry(rows, at) for at in range(0, len(rows), _WIDTH)]

    def _entry(self, rows: vec[i64], at: i64) -> Entry:
        words = self.words
        return Entry(
            rows[at],
            words[rows[at + 1]],
            words[rows[at + 2]],
            words[rows[at + 3]],
            rows[at + 4],
            words[rows[at + 5]],
            rows[at + 6],
            rows[at + 7],
            words[rows[at + 8]],
            rows[at + 9],
            rows[at + 10],
        )
