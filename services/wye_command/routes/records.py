from wye.domain.view import View
from wye.records import importers
from wye.records.importers.listing import read_options
from wye.store import allowances
from wye.store.matches import new_id
from wye_http.api import records as api
from wye_http.app import serves
from wye_http.call import Call


@serves(api.IMPORT)
def import_match(call: Call) -> View:
    call.spend(allowances.IMPORTS)
    imported = importers.read(call.raw, call.query["game"], read_options(call.query["options"]))
    match_id = call.request_id() or new_id()
    match = call.backend.matches.create(
        match_id, lambda secret: imported.events(match_id, secret, call.me.id)
    )
    return call.view_after(match)
