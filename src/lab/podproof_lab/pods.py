"""Making and reading Pod objects."""

from .layout import IMAGE
from .support import Json

IDLE = "trap 'exit 0' TERM; sleep 9999 & wait"
GATE = "podproof.test/gate"


def container(script: str, name: str = "main", **fields: object) -> Json:
    return {
        "name": name,
        "image": IMAGE,
        "imagePullPolicy": "Never",
        "command": ["sh", "-c", script],
        "volumeMounts": [{"name": "ctl", "mountPath": "/ctl"}],
        **fields,
    }


def condition(resource: Json, kind: str) -> str | None:
    conditions = resource["status"].get("conditions", [])
    return next((c["status"] for c in conditions if c["type"] == kind), None)
