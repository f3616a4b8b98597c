"""From a deck and settings to the content record."""

from typing import Any

import numpy as np

from biowild_env.constants import (
    ANY_DOMAIN,
    DOMAINS,
    MAX_CARDS,
    PLACES,
    SEATS,
    Condition,
    Domain,
    Side,
    Trigger,
)
from biowild_env.content.deck import Deck, Stance
from biowild_env.heuristic.card_values import appraise_deck
from biowild_env.observation import STAT_UNIT
from biowild_env.settings import Settings
from biowild_env.state import Content
from game_core.jit import Array, row


def encode(deck: Deck, settings: Settings) -> Array:
    records = Content.zeros()
    content = row(records, 0)
    content.seats = SEATS
    content.cards = len(deck)
    content.rounds = min(len(deck), PLACES) // SEATS
    content.hands = settings.hands
    content.kinship = settings.domain_mode == "kinship"
    content.domain_bonus = settings.domain_attack, settings.domain_defence, settings.domain_speed
    content.sacrifice_limit = settings.sacrifice_limit
    content.sacrifice_fighter = settings.sacrifice_fighter
    for index, card in enumerate(deck):
        record = content.deck[index]
        record.domain = card.domain
        stats = np.ravel([stance.stats for stance in card.stances]) / STAT_UNIT
        record.features = [*stats, *(card.domain is domain for domain in Domain), (index + 1) / MAX_CARDS]
        for side, stance in enumerate(card.stances):
            _write_stance(record.stances[side], stance, card.domain)
            if not content.kinship:
                record.stances[side].alone[(card.domain + 1) % DOMAINS] += content.domain_bonus
    content.features = records["deck"]["features"][0, :PLACES]
    appraise_deck(records)
    return records


def _write_stance(record: Any, stance: Stance, domain: Domain) -> None:
    record.base = record.alone = stance.stats
    record.length = len(stance.ability)
    for step, effect in enumerate(stance.ability):
        for name, value in effect._asdict().items():
            setattr(record.effects[step], name, value)
        record.triggers |= 1 << effect.trigger
        if effect.trigger in (Trigger.BOOST, Trigger.NEXT_ROUND):
            boosts = record.lasting if effect.trigger is Trigger.BOOST else record.next_round
            domains = slice(None) if effect.domain == ANY_DOMAIN else effect.domain
            boosts.size[effect.side, domains, effect.stat] += effect.amount
        elif effect.trigger is Trigger.FIGHTING:
            if effect.condition is Condition.AGAINST:
                record.alone[effect.domain, :, effect.stat] += effect.amount
            elif effect.condition in (Condition.WHEN_FIRST, Condition.WHEN_SECOND):
                record.alone[:, effect.condition - Condition.WHEN_FIRST, effect.stat] += effect.amount
            else:
                record.counts_cards = True
    record.alone -= record.lasting.size[Side.OWN, domain]  # A boost never applies to its own card.
