"""Short ways to write a message in a test."""


def user(*blocks):
    return {"role": "user", "content": list(blocks)}


def assistant(*blocks):
    return {"role": "assistant", "content": list(blocks)}


def said(role, content="Hello.", **more):
    return {"role": role, "content": content, **more}


USER, REPLY, SYSTEM = said("user"), said("assistant"), said("system")
