"""A hero is 5/2/5 and a foe 4/3/3: the hero is first, and each hits the other."""

from tests.biowild.builder import card


def hero(ability="", *, attack=5, defence=2, speed=5, **more):
    return card(attack, defence, speed, ability, **more)


def foe(ability="", *, attack=4, defence=3, speed=3, **more):
    return card(attack, defence, speed, ability, **more)


def heroes(*abilities):
    """They are named H1, H2 and so on, by their round."""
    return [hero(ability, name=f"H{round_}") for round_, ability in enumerate(abilities, 1)]


def foes(*abilities):
    """They are named F1, F2 and so on. A number stands for so many without an ability."""
    texts = [text for each in abilities for text in ([""] * each if isinstance(each, int) else [each])]
    return [foe(ability, name=f"F{round_}") for round_, ability in enumerate(texts, 1)]
