"""The explorer's addresses, and the guards on all of them."""

import secrets
from collections.abc import Callable
from functools import partial
from typing import Any

from flask import Flask, Response, abort, jsonify, request
from matplotlib.figure import Figure
from werkzeug.datastructures import MultiDict

from evotrail.cypher.studies import stored_studies
from evotrail.explorer import overviews, querying, questions
from evotrail.explorer.asking import Arguments, View, address, arguments_of, filters_in
from evotrail.explorer.completing import completions
from evotrail.model.errors import EvotrailError, ServerError
from evotrail.model.notes import Notes
from evotrail.model.stored import StoredStudy
from evotrail.model.text_tables import as_delimited, as_json
from evotrail.report.page import Page, render, templates
from evotrail.report.tables import PageTable
from evotrail.report.theme import as_svg
from evotrail.workflows.session import Server, Session

VIEWS: dict[str, Callable[[Session, Arguments], View]] = {
    "home": overviews.home,
    "trajectory": questions.trajectory,
    "drivers": overviews.drivers,
    "timeline": questions.timeline,
    "orders": questions.orders,
    "patients": questions.patients,
    "patient": overviews.patient,
    "runs": overviews.list_runs,
    "run": overviews.run,
    "query": querying.query,
}
_TYPES = {"csv": "text/csv", "json": "application/json", "svg": "image/svg+xml"}


def make_app(server: Server, token: str) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config["TRUSTED_HOSTS"] = ["127.0.0.1", "localhost"]  # against DNS rebinding

    @app.before_request
    def require_token() -> None:
        if not secrets.compare_digest(request.args.get("token", "").encode(), token.encode()):
            abort(403, "Use the address that `evotrail explore` printed, with its token.")

    @app.url_defaults
    def add_token(_: str, values: dict[str, Any]) -> None:
        values["token"] = token

    @app.after_request
    def keep_private(response: Response) -> Response:
        policy = templates().globals["policy"]
        response.headers.update(
            {
                "Content-Security-Policy": f"{policy}; connect-src 'self'; form-action 'self'; "
                f"frame-ancestors 'none'",
                "Referrer-Policy": "no-referrer",
                "X-Content-Type-Options": "nosniff",
                "Cache-Control": "no-store",
            }
        )
        return response

    @app.get("/complete")
    def complete() -> Response:
        field, text = request.args.get("field", ""), request.args.get("text", "")
        return jsonify(Session(server).read(lambda tx: completions(tx, field, text)))

    for name in VIEWS:
        app.add_url_rule(
            "/" if name == "home" else f"/{name}", name, partial(_respond, server, name)
        )
    return app


def _respond(server: Server, name: str) -> Response:
    session, status, asked = Session(server), 200, request.args
    session.notes = Notes(quiet=True)
    studies: dict[str, StoredStudy] = {}
    try:
        studies = session.read(stored_studies)
        view = VIEWS[name](session, asked)
    except EvotrailError as error:
        status = 503 if isinstance(error, ServerError) else 400
        if "format" in asked:
            return Response(f"{error}\n", status, mimetype="text/plain")
        session.notes = Notes(quiet=True)
        session.notes.warn(str(error))
        view = View(Page("That cannot be answered", "", [], []), "")
    if "format" in asked:
        return _download(name, view.page, asked)
    filters = filters_in(asked)
    types = {kind for study in studies.values() for kind in study.cancer_types if kind}
    html = render(
        view.page,
        session.notes,
        "explorer.html",
        view=view,
        name=name,
        asked=asked,
        filters=filters,
        address=address,
        selected=MultiDict(arguments_of(filters)),
        studies=sorted({*studies, *filters.studies}),
        cancer_types=sorted(types.union(filters.cancer_types)),
        parameters=querying.parameters_of(asked),
        download=partial(_download_address, view.page),
    )
    return Response(html, status)


def _parts(page: Page, kind: str) -> list[PageTable] | list[Figure]:
    return list(page.figures()) if kind == "svg" else list(page.tables())


def _download_address(page: Page, part: PageTable | Figure, kind: str) -> str:
    number = [id(other) for other in _parts(page, kind)].index(id(part))
    return f"{request.full_path}&format={kind}" + (f"&part={number}" if number else "")


def _download(name: str, page: Page, asked: Arguments) -> Response:
    kind, number = asked["format"], asked.get("part", 0, type=int)
    if kind not in _TYPES or number not in range(len(_parts(page, kind))):
        abort(404, "This view has no such table or figure. The formats are csv, json and svg.")
    part = _parts(page, kind)[number]
    if isinstance(part, Figure):
        text = as_svg(part)
    else:
        text = as_json(part.saved) if kind == "json" else as_delimited(part.saved)
    headers = {"Content-Disposition": f"attachment; filename={name}.{kind}"}
    return Response(text, mimetype=_TYPES[kind], headers=headers)
