"""Libraries that call home unless told not to. This must run before any of them is imported."""

import os


def silence_libraries() -> None:
    os.environ.update(
        ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1", OPENVINO_TELEMETRY_OPTOUT="1"
    )
