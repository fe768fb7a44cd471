"""Giving a column a role, and keeping the other settings consistent with it."""

from dataclasses import replace

from srm_gui.study.setup.settings import Settings

ROLES = ("target", "input", "group", "time", "unused")


def role_of(settings: Settings, name: str) -> str:
    single = {settings.time: "time", settings.group: "group", settings.target: "target"}
    return single.get(name) or ("input" if name in (settings.inputs or ()) else "unused")


def assign(settings: Settings, settled: Settings, name: str, role: str) -> Settings:
    """`settled` has the automatic roles filled in. Inputs that were automatic stay so where they can."""
    for held in ("target", "group", "time"):
        if getattr(settled, held) == name and held != role:
            settings = release(settings, held)
    others = tuple(own for own in settled.inputs or () if own != name)
    if role in ("input", "unused"):
        target = settled.target
        if target == name:  # left open, it would only be chosen again
            target, others = (others[-1], others[:-1]) if others else (None, ())
        return replace(settings, target=target, inputs=others + (name,) * (role == "input"))
    settings = replace(settings, inputs=settings.inputs and (others or None))
    if role == "target":
        return replace(release(settings, "target"), target=name)
    target = None if settled.target == name else settled.target
    if role == "group":
        return replace(settings, target=target, group=name, cv=None)
    return replace(settings, target=target, time=name, cv=None)


def release(settings: Settings, role: str) -> Settings:
    if role == "target":
        return replace(settings, target=None, task=None, clip=None, loss_bound=None)
    if role == "group":  # with no scheme named, a repeating identifier would become the group again
        return replace(settings, group=None, cv=None if settings.time else "k-fold")
    return replace(settings, time=None, cv=None)
