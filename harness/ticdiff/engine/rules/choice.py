"""The rules that a game is played by. A vanilla game does not pay for loading Boom's."""

from ticdiff.engine.rules.limit_removing import LimitRemovingRules
from ticdiff.engine.rules.repairs import new_rule_set, rule_set
from ticdiff.engine.rules.vanilla import VanillaRules
from ticdiff.formats.demo import Demo
from ticdiff.formats.version import GameVersion


def rules_for(
    header: Demo, version: GameVersion, repairs: frozenset[str], removes_limits: bool = False
) -> VanillaRules:
    options = header.boom
    if options is None:
        rules = rule_set(version, repairs)
        if not removes_limits:
            return rules
        rules = new_rule_set(version, repairs) if repairs else LimitRemovingRules(rules)
        rules.has_limits = False
        return rules
    from ticdiff.engine.rules.boom.rule_set import BoomRules
    from ticdiff.engine.rules.mbf.prboom import PrBoomRules
    from ticdiff.engine.rules.mbf.rule_set import MbfRules
    from ticdiff.engine.rules.mbf21.rule_set import Mbf21Rules

    rule_sets = {7: BoomRules, 9: BoomRules, 11: MbfRules, 21: Mbf21Rules}
    return rule_sets.get(options.complevel, PrBoomRules)(options)
