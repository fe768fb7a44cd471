"""Giving a column a role, and keeping the other settings consistent with it."""

from dataclasses import replace

from srm_gui.study.setup.settings import Settings

ROLES = ("target", "input", "group", "input and group", "time", "input and time", "unused")


def role_of(settings: Settings, name: str) -> str:
    if name == settings.target:
        return "target"
    held = "time" if name == settings.time else "group" if name == settings.group else None
    if name in (settings.inputs or ()):
        return f"input and {held}" if held else "input"
    return held or "unused"


def assign(settings: Settings, settled: Settings, name: str, role: str) -> Settings:
    """`settled` has the automatic roles filled in. Inputs that were automatic stay so where they can."""
    wanted = role.split(" and ")
    for held in ("target", "group", "time"):
        if getattr(settled, held) == name and held not in wanted:
            settings = release(settings, held)
    others = tuple(own for own in settled.inputs or () if own != name)
    target = None if settled.target == name else settled.target
    if "input" in wanted or role == "unused":
        if target is None and others:  # left open, it would only be chosen again
            target, others = others[-1], others[:-1]
        settings = replace(settings, target=target, inputs=others if role == "unused" else (*others, name))
    else:
        settings = replace(settings, inputs=settings.inputs and (others or None))
    if role == "target":
        return replace(release(settings, "target"), target=name)
    if "group" in wanted:
        return replace(settings, target=target, group=name, cv=None)
    if "time" in wanted:
        return replace(settings, target=target, time=name, cv=None)
    return settings


def release(settings: Settings, role: str) -> Settings:
    if role == "target":
        return replace(settings, target=None, task=None, loss=None, clip=None, loss_bound=None)
    settings = replace(settings, group=None) if role == "group" else replace(settings, time=None)
    # With no scheme named, the data would give the column its role again.
    return replace(settings, cv=None if settings.group or settings.time else "k-fold")
