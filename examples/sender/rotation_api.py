"""Lets a merchant rotate its endpoint's secret. Serve it behind HTTPS."""

from endpoints import DEFAULT_OVERLAP, Endpoints
from flask import Flask, request
from flask.typing import ResponseReturnValue

MAX_OVERLAP = 7 * 24 * 3600


def create_app(endpoints: Endpoints) -> Flask:
    app = Flask(__name__)
    app.config["MAX_CONTENT_LENGTH"] = 1024

    @app.post("/endpoints/<int(max=999999999999):endpoint>/rotate")
    def rotate(endpoint: int) -> ResponseReturnValue:
        bearer = request.authorization
        if not (bearer and bearer.token and endpoints.is_owner(endpoint, bearer.token)):
            return {"error": "this needs the endpoint's bearer token"}, 401, {"WWW-Authenticate": "Bearer"}
        # Whatever its Content-Type: an overlap of 0 that went unread would keep a leaked secret alive.
        settings = (
            request.get_json(force=True, silent=True) if request.get_data() else {"overlap": DEFAULT_OVERLAP}
        )
        overlap = settings.get("overlap") if isinstance(settings, dict) else None
        if type(overlap) is not int or not 0 <= overlap <= MAX_OVERLAP:
            return {"error": f'send no body, or {{"overlap": SECONDS}} from 0 to {MAX_OVERLAP}'}, 400
        try:
            secret, expires_at = endpoints.rotate(endpoint, overlap)
        except ValueError as error:
            return {"error": str(error)}, 409
        return {"secret": secret, "old_secret_expires_at": expires_at}, 200, {"Cache-Control": "no-store"}

    return app
