import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from biowild_env.constants import ANY_DOMAIN, MAX_EFFECTS, Condition, Domain, Primitive, Side, Stat, Trigger
from biowild_env.content.abilities import AbilityError, Effect, doubt, parse_ability, phrase, wording

T, P, C = Trigger, Primitive, Condition
OWN, OPPOSING = Side
ATTACK, DEFENCE, SPEED = Stat
AIR, EARTH, WATER = Domain

MEANINGS = {
    "boost: attack +1": Effect(T.BOOST, P.CHANGE, OWN, ATTACK, 1),
    "boost: opposing Air speed -2": Effect(T.BOOST, P.CHANGE, OPPOSING, SPEED, -2, C.ALWAYS, AIR),
    "next round: defence +99": Effect(T.NEXT_ROUND, P.CHANGE, OWN, DEFENCE, 99),
    "speed +2 against Water": Effect(T.FIGHTING, P.CHANGE, OWN, SPEED, 2, C.AGAINST, WATER),
    "attack +2 when first": Effect(T.FIGHTING, P.CHANGE, OWN, ATTACK, 2, C.WHEN_FIRST),
    "defence -1 when second": Effect(T.FIGHTING, P.CHANGE, OWN, DEFENCE, -1, C.WHEN_SECOND),
    "attack +1 per own Earth": Effect(T.FIGHTING, P.CHANGE, OWN, ATTACK, 1, C.PER_OWN, EARTH),
    "attack +1 per opposing card": Effect(T.FIGHTING, P.CHANGE, OWN, ATTACK, 1, C.PER_OPPOSING),
    "on reveal: heal 1 per any Air": Effect(T.ON_REVEAL, P.HEAL, amount=1, condition=C.PER_ANY, domain=AIR),
    "on hit: speed +3 next round": Effect(T.ON_HIT, P.CHANGE_NEXT_ROUND, OWN, SPEED, 3),
    "on block: damage 2": Effect(T.ON_BLOCK, P.DAMAGE, amount=2),
    "on hit: destroy fighter": Effect(T.ON_HIT, P.DESTROY_FIGHTER, OPPOSING),
    "sacrifice self: destroy card": Effect(T.SACRIFICE_SELF, P.DESTROY_CARD, OPPOSING),
    "sacrifice other: destroy support": Effect(T.SACRIFICE_OTHER, P.DESTROY_SUPPORT, OPPOSING),
    "when attacked sacrifice self: flip opposing": Effect(T.ANSWER_SELF, P.FLIP, OPPOSING),
    "when attacked sacrifice other: flip own": Effect(T.ANSWER_OTHER, P.FLIP, OWN),
}


@pytest.mark.parametrize("text", MEANINGS)
def test_what_a_phrase_means(text):
    assert parse_ability(text) == (MEANINGS[text],)
    assert phrase((MEANINGS[text],)) == text


WORDINGS = {
    **dict.fromkeys(["", " ", "-", "—", "None", "n/a", "No ability."], ""),
    "BOOST : Defense + 1.": "boost: defence +1",
    "boost:attack+1": "boost: attack +1",
    "+2 attack vs Water": "attack +2 against Water",
    "Gets +2 Attack vs. Water cards": "attack +2 against Water",
    "attack +2 if going first": "attack +2 when first",
    "Against Air: speed +1": "speed +1 against Air",
    "When first: +2 ATK, +1 DEF": "attack +2 when first and defence +1 when first",
    "Gains +1 attack for each face-up Earth card": "attack +1 per own Earth",
    "attack +1 per Earth": "attack +1 per own Earth",
    "boost: your Air fighters get +1 attack": "boost: Air attack +1",
    "boost: –1 enemy Water attack": "boost: opposing Water attack -1",
    "boost: Water opposing attack -1": "boost: opposing Water attack -1",
    "on hit: the opponent’s defence -2": "on hit: opposing defence -2",
    "on-hit: 2 damage & heal 1 damage": "on hit: damage 2 and heal 1",
    "on hit: damage 1, heal 1, and flip own": "on hit: damage 1 and heal 1 and flip own",
    "on hit: destroy the opposing fighter": "on hit: destroy fighter",
    "on hit: destroy an opposing face-up card": "on hit: destroy card",
    "When revealed: deal 2 damage, then flip the opponent's Stance": "on reveal: damage 2 and flip opposing",
    "Sacrifice another card: heal 3": "sacrifice other: heal 3",
    "When attacked, sacrifice this card: defence +4": "when attacked sacrifice self: defence +4",
    "When attacked: sacrifice self: defence +4": "when attacked sacrifice self: defence +4",
    "attack +2 vs. Water, sacrifice this card: heal 3": "attack +2 against Water; sacrifice self: heal 3",
    "on hit: damage 1 and on block: heal 1": "on hit: damage 1; on block: heal 1",
    "On hit: damage 1. Boost: speed +1.": "on hit: damage 1; boost: speed +1",
    "on hit: heal 1\nsacrifice other: heal 2": "on hit: heal 1; sacrifice other: heal 2",
}


@pytest.mark.parametrize("typed", WORDINGS)
def test_natural_wordings(typed):
    assert phrase(parse_ability(typed)) == WORDINGS[typed]


REFUSALS = {
    "boost: attack +1" + " " * 1000: "limit of 1000 characters",
    "#NAME?": "took the ability for a formula",
    "Err:509": "took the ability for a formula",
    "sacrifice self: heal 1; sacrifice other: heal 1": "one Sacrifice ability",
    "on hti: damage 2": "Did you mean 'on hit: damage 2'?",
    "on hit: damage 1, next round: attack +2": "Put ';' between clauses",
    "on hit:": "has no effect",
    "on hit: damage": "ends too soon",
    "on hit: damage 2 and": "ends too soon",
    "on hit: flip": "ends too soon",
    "on hit: destroy own card": "does not say which creature",
    "on hit: damge 2": "Did you mean 'on hit: damage 2'?",
    "on hit: heal 1 twice": "'twice' is not understood",
    "boost: attack": "a number such as +2",
    "boost: attack 2": "Write +2 or -2",
    "boost: attack +0": "from 1 to 99",
    "boost: attack +100": "from 1 to 99",
    "boost: attack +1.5": "must be a whole number",
    "on hit: damage -1": "'-1' is not understood",
    "attack +1 against Fire": "no component for that Domain",
    "attack +1 when third": "'third' is not understood",
    "attack +1 per turn": "'turn' is not understood",
    "boost: damage 1": "a boost changes a stat",
    "boost: attack +1 when first": "has no condition",
    "on hit: Air attack +1": "two readings",
    "speed +1 when first": "Speed decides who is first",
    "on hit: speed +1": "initiative is already fixed",
    "on hit: flip own per own Air": "'per own Air' is not understood",
}


@pytest.mark.parametrize("text", REFUSALS, ids=lambda text: text[:50].strip())
def test_refusals(text):
    with pytest.raises(AbilityError, match=re.escape(REFUSALS[text])):
        parse_ability(text)


@pytest.mark.parametrize(
    ("text", "doubtful"),
    [
        ("on hit: opposing attack -1 and defence -1", True),
        ("boost: Air attack +1 and defence +1", True),
        ("on hit: opposing attack -1 and own defence -1", False),
        ("on hit: opposing attack -1 and defence +1", False),
        ("on hit: opposing attack -1 and opposing defence -1", False),
        ("boost: Air attack +1 and Air defence +1", False),
        ("+1 Attack for each face-up Air card", True),
        ("attack +1 per own Air", False),
    ],
)
def test_a_phrase_that_may_have_been_meant_otherwise_draws_a_remark(text, doubtful):
    assert bool(doubt(text)) is doubtful


def test_the_documented_examples_parse():
    page = (Path(__file__).parents[3] / "docs" / "reference" / "card-text.md").read_text("utf-8")
    examples = re.search(r"## Shorthand.*?```text\n(.*?)```", page, re.DOTALL)[1].splitlines()
    assert examples and [phrase(parse_ability(text)) for text in examples] == examples


SACRIFICES = (T.SACRIFICE_SELF, T.SACRIFICE_OTHER, T.ANSWER_SELF, T.ANSWER_OTHER)
PER = (C.PER_OWN, C.PER_OPPOSING, C.PER_ANY)


@st.composite
def effects(draw, trigger):
    """Any effect that the shorthand allows after a trigger."""

    def one_of(*options):
        return draw(st.sampled_from(options))

    side, stat, size = one_of(*Side), one_of(*Stat), draw(st.integers(1, 99))
    change = Effect(trigger, P.CHANGE, side, stat, size * one_of(1, -1))
    if trigger in (T.BOOST, T.NEXT_ROUND):
        return change._replace(domain=one_of(ANY_DOMAIN, *Domain))
    if trigger is T.FIGHTING:
        effect = change._replace(side=OWN)
        condition = one_of(C.AGAINST, *PER, *(() if stat is SPEED else (C.WHEN_FIRST, C.WHEN_SECOND)))
    else:
        effect = one_of(
            change._replace(stat=one_of(ATTACK, DEFENCE)),
            change._replace(primitive=P.CHANGE_NEXT_ROUND),
            Effect(trigger, one_of(P.DAMAGE, P.HEAL), amount=size),
            Effect(trigger, P.FLIP, side),
            Effect(trigger, one_of(P.DESTROY_FIGHTER, P.DESTROY_CARD, P.DESTROY_SUPPORT), OPPOSING),
        )
        condition = one_of(*(condition for condition in C if effect.amount or condition not in PER))
    domains = Domain if condition is C.AGAINST else (ANY_DOMAIN, *(Domain if condition in PER else ()))
    return effect._replace(condition=condition, domain=one_of(*domains))


@st.composite
def abilities(draw):
    ability = []
    for trigger in draw(st.lists(st.sampled_from(Trigger), max_size=MAX_EFFECTS)):
        if trigger not in SACRIFICES or not any(effect.trigger in SACRIFICES for effect in ability):
            ability += draw(st.lists(effects(trigger), min_size=1, max_size=3))
    return tuple(ability[:MAX_EFFECTS])


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(abilities())
def test_every_ability_parses_back_from_its_phrase(ability):
    assert parse_ability(phrase(ability)) == ability
    assert parse_ability(wording(ability)) == ability
    assert parse_ability(phrase(ability).upper().replace(" ", "  ", 3)) == ability


WORDS = sorted({word for text in (*MEANINGS, *WORDINGS) for word in text.split()} | set(";:,.+-²٣"))


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(WORDS), max_size=7).map(" ".join) | st.text(max_size=20))
def test_any_text_is_understood_or_refused_with_a_reason(text):
    try:
        ability = parse_ability(text)
    except AbilityError as error:
        assert str(error)
    else:
        assert parse_ability(phrase(ability)) == ability
