"""Who sent a request, as their token or their browser's session shows."""

import hashlib
import os
import secrets
from http import HTTPStatus
from typing import Any
from urllib.parse import quote, unquote

from flask import redirect, request
from werkzeug.wrappers import Response

from arena.store.database import Database, open_database
from arena.store.home import Home
from arena.store.owners import Invitation, Invitations, Sessions, hash_of
from arena.web.server.admission import RefusalError

_LONGEST_ADDRESS = 2000
_NO_TOKEN = "this needs your token. Sign in, or give curl: -H 'Authorization: Bearer TOKEN'"
_WRONG_TOKEN = "that token is wrong, or has been revoked. The organiser can give you a new one."


def refuse_other_sites() -> None:
    """Refuse a form that was posted from another site.

    A browser says where a form came from. curl says nothing, and has no cookie to abuse.
    """
    if request.method != "POST":
        return
    # Sec-Fetch-Site survives a proxy that changes Host, but is not sent over plain HTTP.
    if (relation := request.headers.get("Sec-Fetch-Site")) is not None:
        is_own = relation == "same-origin"
    else:
        is_own = request.origin is None or request.origin.partition("://")[2] == request.host
    if not is_own:
        raise RefusalError(HTTPStatus.FORBIDDEN, "a form from another site is not accepted.")


def page_to_return_to(given: str) -> str:
    """Return an address below the site's root, whatever is given."""
    path, mark, query = given[:_LONGEST_ADDRESS].partition("?")
    parts = [quote(part, safe="") for part in unquote(path).split("/") if part.strip(".")]
    return f"{'/'.join(parts) or 'upload'}{mark}{quote(query, safe='=&%+')}"


class SignIn:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._cookie = _cookie_name(home)

    def sender(self, database: Database) -> Invitation | None:
        """Return the invitation whose token came with the request, or started its session."""
        return Invitations(database).find(self._token_hash(database) or "")

    def require_sender(self, database: Database) -> Invitation:
        if sender := self.sender(database):
            return sender
        cause = _WRONG_TOKEN if self._token_hash(database) else _NO_TOKEN
        raise RefusalError(HTTPStatus.UNAUTHORIZED, cause)

    def sign_in(self) -> Response:
        token_hash, session_id = hash_of(request.form["token"]), secrets.token_hex(32)
        with open_database(self._home, create=False) as database:
            if Invitations(database).find(token_hash) is None:
                raise RefusalError(HTTPStatus.UNAUTHORIZED, _WRONG_TOKEN)
            with database.writing():
                self._end_session(database)
                Sessions(database).start(self._id_hash(session_id), token_hash)
        response = redirect(page_to_return_to(request.form.get("next", "")), HTTPStatus.SEE_OTHER)
        response.set_cookie(self._cookie, session_id, **_cookie_attributes())
        return response

    def sign_out(self) -> Response:
        with open_database(self._home, create=False) as database:
            self._end_session(database)
        response = redirect("upload", HTTPStatus.SEE_OTHER)
        response.delete_cookie(self._cookie, **_cookie_attributes())
        return response

    def _token_hash(self, database: Database) -> str | None:
        if request.authorization and request.authorization.type == "bearer":
            return hash_of(request.authorization.token or "")
        found = map(Sessions(database).token_hash_of, self._presented_id_hashes())
        return next(filter(None, found), None)

    def _end_session(self, database: Database) -> None:
        sessions = Sessions(database)
        for id_hash in filter(sessions.token_hash_of, self._presented_id_hashes()):
            sessions.end(id_hash)

    def _presented_id_hashes(self) -> list[str]:
        # A browser sends two if the site has moved to a deeper path.
        return list(map(self._id_hash, request.cookies.getlist(self._cookie)))

    def _id_hash(self, session_id: str) -> str:
        """Hash the id with the cookie's name, so that a copy of the home has no live session."""
        return hash_of(f"{self._cookie} {session_id}")


def _cookie_name(home: Home) -> str:
    """Return a name that lasts across restarts, and that no other home or copy of this one has.

    Browsers share a host's cookies among its ports, and two containers may have one path.
    """
    inode = home.path.stat().st_ino if home.path.exists() else 0
    return f"arena-{hashlib.sha256(os.fsencode(f'{inode} {home.path}')).hexdigest()[:12]}"


def _cookie_attributes() -> dict[str, Any]:
    # The form's origin tells of HTTPS even if the proxy does not.
    is_https = request.is_secure or (request.origin or "").startswith("https://")
    # With no path, the browser takes the form's folder, which is the site's root behind any proxy.
    return {"path": None, "secure": is_https, "httponly": True, "samesite": "Lax"}
