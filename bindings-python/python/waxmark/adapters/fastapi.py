"""app.add_api_route("/webhooks", endpoint(receiver), methods=["POST"])"""

from .starlette import endpoint

__all__ = ["endpoint"]
