"""Who plays, with which pets and purchases, and where: the settings, checked against the box."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from fateforge_env.constants import FOOD_GOLD, GOLD, SEATS, SKILL_GOLD, Trait
from fateforge_env.content import schema
from fateforge_env.content.maps import map_of
from fateforge_env.content.phrases import parse_traits
from fateforge_env.content.validate import FOOD, Box, by_name, number_of
from fateforge_env.settings import NOTHING, RANDOM, Settings
from game_core.content.entries import KEEP_SHIPPED
from game_core.content.fields import spelt
from game_core.errors import Faults, InputError, quoted


class Party(NamedTuple):
    """Names are as the box has them."""

    heroes: list[str]  # Or RANDOM.
    pets: list[str]  # Or RANDOM, or NOTHING.
    purchases: dict[str, list[str]]  # By hero. With RANDOM for all whose purchases are not given.
    scenes: list[schema.Scene]  # To draw from, or a campaign's in order.
    campaign: schema.Campaign | None


def lists_of(purchases: str) -> dict[str, list[str]]:
    """By hero, as they were typed."""
    lists: dict[str, list[str]] = {}
    for part in filter(str.strip, purchases.split(";")) if purchases not in (RANDOM, NOTHING) else ():
        hero, colon, wares = part.partition(":")
        if not colon:
            raise InputError(
                f"purchases: {quoted(part.strip())} names no hero. Write 'HERO: ITEM, ITEM; HERO: ITEM'"
            )
        if hero.strip() in lists:
            raise InputError(f"purchases: {quoted(hero.strip())} is there twice")
        lists[hero.strip()] = [ware.strip() for ware in wares.split(",") if ware.strip()]
    return lists


def implied_seats(box: Box, settings: Settings) -> int:
    """One for each hero that the settings name, or each pet."""
    valid = [*(hero.name for hero in box.heroes), RANDOM]
    named = {
        *spelt("hero", settings.heroes, valid),
        *spelt("hero in the purchases", lists_of(settings.purchases), valid),
    }
    return min(max(len(named - {RANDOM}), len(settings.heroes), len(settings.pets), 2), SEATS)


def gather(box: Box, settings: Settings, seats: int) -> Party:
    faults = Faults()
    with faults:
        scenes, campaign = _scenes(box, settings)
    with faults:
        heroes, purchases = _heroes(box, settings, seats)
    faults.raise_any()
    pets = _pets(box, settings, seats, campaign)
    possible = [pet for pet in box.pets if pet.name in pets or RANDOM in pets]
    fetching = any(
        parse_traits(skill.traits) >> Trait.FETCHES & 1 for pet in possible for skill in pet.skills
    )
    for scene in scenes:
        with box.scenes.checking(faults, scene):
            map_of(scene).check_objectives(seats, box.cast, bool(possible), fetching)
    faults.raise_any()
    return Party(heroes, pets, purchases, scenes, campaign)


def _scenes(box: Box, settings: Settings) -> tuple[list[schema.Scene], schema.Campaign | None]:
    if settings.campaign not in ("", NOTHING):
        if settings.scene not in ("", RANDOM):
            raise InputError(
                "a campaign has its own scenes. Give a scene or a campaign, not both, or set scene to random"
            )
        (name,) = spelt("campaign", [settings.campaign], [campaign.name for campaign in box.campaigns])
        campaign = by_name(box.campaigns)[name.casefold()]
        return [box.scenes.entries[number_of(box.scenes, scene)] for scene in campaign.scenes], campaign
    (name,) = spelt("scene", [settings.scene or RANDOM], [*(scene.name for scene in box.scenes), RANDOM])
    return [scene for scene in box.scenes if name in (scene.name, RANDOM)], None


def _once_each(what: str, names: Sequence[str], seats: int, there_are: int) -> None:
    if len(names) > seats:
        raise InputError(f"too many {what}: {len(names)} were given, and there are {seats} seats")
    for name, times in Counter(names).items():
        if times > 1 and name not in (RANDOM, NOTHING):
            raise InputError(f"{quoted(name)} is taken twice, and the box has one of each of its {what}")
    if (needed := len(names) - names.count(NOTHING)) > there_are:
        advice = f". For a hero without one, write '{NOTHING}'" * (what == "pets")
        raise InputError(f"{needed} {what} are needed, and the content has {there_are}{advice}{KEEP_SHIPPED}")


def _heroes(box: Box, settings: Settings, seats: int) -> tuple[list[str], dict[str, list[str]]]:
    """A hero that only the purchases name takes the first place that is left to chance."""
    valid, typed = [hero.name for hero in box.heroes], lists_of(settings.purchases)
    heroes = spelt("hero", settings.heroes, [*valid, RANDOM])
    heroes += [RANDOM] * (seats - len(heroes))
    buyers = spelt("hero in the purchases", typed, valid)
    _once_each("heroes", buyers, seats, len(valid))
    for name in buyers:
        if name not in heroes and RANDOM not in heroes:
            raise InputError(f"purchases: {quoted(name)} is not among the heroes")
        heroes[heroes.index(name if name in heroes else RANDOM)] = name
    _once_each("heroes", heroes, seats, len(valid))
    faults, purchases = Faults(), dict[str, list[str]]()
    for name, wares in zip(buyers, typed.values(), strict=True):
        try:
            if wares != [RANDOM]:
                purchases[name] = _basket(box, by_name(box.heroes)[name.casefold()], wares)
        except InputError as error:
            faults.problems += [f"purchases of {quoted(name)}: {problem}" for problem in error.problems]
    for card in box.equipment:
        if len(owners := [name for name, wares in purchases.items() if card.name in wares]) > 1:
            faults.add(
                f"purchases: {quoted(card.name)} is taken twice, by {' and '.join(owners)}. There is one"
            )
    faults.raise_any()
    return heroes, {RANDOM: []} if settings.purchases == NOTHING else purchases


def _basket(box: Box, hero: schema.Hero, typed: Sequence[str]) -> list[str]:
    wares: dict[str, schema.Ware] = {ware.name: ware for ware in (*hero.skills, *box.equipment)}
    names = spelt("skill or equipment", [name for name in typed if name != NOTHING], [*wares, FOOD])
    faults = Faults()
    for name in (name for name, times in Counter(names).items() if times > 1):
        faults.add("a hero may buy only 1 food" if name == FOOD else f"{quoted(name)} is taken twice")
    skills = [skill for skill in hero.skills if skill.name in names]
    for skill in skills:
        if skill.upgrades and skill.upgrades.casefold() not in by_name(skills):
            faults.add(f"{quoted(skill.name)} is bought on top of {quoted(skill.upgrades)}. Add that")
    if (on_skills := sum(skill.gold for skill in skills)) > SKILL_GOLD:
        faults.add(f"the skills cost {on_skills} gold, and at most {SKILL_GOLD} may go on skills")
    if (total := sum(FOOD_GOLD if name == FOOD else wares[name].gold for name in set(names))) > GOLD:
        faults.add(f"they cost {total} gold, and a hero has {GOLD}")
    faults.raise_any()
    return names


def baskets(box: Box, hero: schema.Hero, taken: Collection[str] = ()) -> Iterator[list[str]]:
    """Every legal set of purchases to which nothing could be added. `taken` is what others have bought."""
    wares: list[schema.Ware] = [*hero.skills, *(card for card in box.equipment if card.name not in taken)]

    def fits(ware: schema.Ware, basket: Sequence[schema.Ware]) -> bool:
        bought = [*basket, ware]
        return (
            ware not in basket
            and sum(each.gold for each in bought) <= GOLD
            and sum(each.gold for each in bought if isinstance(each, schema.Skill)) <= SKILL_GOLD
            and (getattr(ware, "upgrades", "") or ware.name).casefold() in by_name(bought)
        )

    def filled(basket: list[schema.Ware], first: int) -> Iterator[list[str]]:
        if not any(fits(ware, basket) for ware in wares):
            yield [ware.name for ware in basket]
        for number in range(first, len(wares)):
            if fits(wares[number], basket):
                yield from filled([*basket, wares[number]], number + 1)

    wares.append(schema.Ware(name=FOOD, gold=FOOD_GOLD))
    return filled([], 0)


def _pets(box: Box, settings: Settings, seats: int, campaign: schema.Campaign | None) -> list[str]:
    pets = spelt("pet", settings.pets, [*(pet.name for pet in box.pets), RANDOM, NOTHING])
    barred = campaign is not None and not campaign.pets
    if campaign and barred and set(pets) - {NOTHING}:
        raise InputError(f"the campaign {quoted(campaign.name)} allows no pets")
    rest = NOTHING if barred or pets[-1:] == [NOTHING] or not box.pets else RANDOM
    pets += [rest] * (seats - len(pets))
    _once_each("pets", pets, seats, len(box.pets))
    return pets
