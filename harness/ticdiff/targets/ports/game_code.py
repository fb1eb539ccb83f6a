"""Which of a port's source files hold the game's logic, and not its picture, sound or menus."""

import re

_GAME_CODE = re.compile(
    r"""(?:.*/)?(?:
        [pg]_\w+ | m_(?:fixed|random|bbox) | wi_stuff | f_finale | info | d_items | tables
        | d_deh | deh_\w+ | dsda/(?:aim|mapinfo(?:/\w+)?|skill_info|thing_id|death)
    )\.(?:[ch]|cpp|cc)""",
    re.VERBOSE,
)


def is_game_code(path: str) -> bool:
    return bool(_GAME_CODE.fullmatch(path))
