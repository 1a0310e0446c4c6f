"""Types into a workbook in LibreOffice and saves it. It is run by the system's Python, which has `uno`.

python3 typist.py PIPE IN OUT '{"F2": "text"}'
"""

import json
import sys
import time

import uno
from com.sun.star.beans import PropertyValue
from com.sun.star.connection import NoConnectException


def named(**values):
    return tuple(PropertyValue(Name=name, Value=value) for name, value in values.items())


def connect(pipe):
    local = uno.getComponentContext()
    resolver = local.ServiceManager.createInstanceWithContext("com.sun.star.bridge.UnoUrlResolver", local)
    for _ in range(600):
        try:
            return resolver.resolve(f"uno:pipe,name={pipe};urp;StarOffice.ComponentContext")
        except NoConnectException:
            time.sleep(0.1)
    raise SystemExit("LibreOffice did not start.")


pipe, source, saved, cells = sys.argv[1:]
context = connect(pipe)
desktop, keys = (
    context.ServiceManager.createInstanceWithContext(f"com.sun.star.frame.{service}", context)
    for service in ("Desktop", "DispatchHelper")
)
document = desktop.loadComponentFromURL(uno.systemPathToFileUrl(source), "_blank", 0, ())
frame = document.getCurrentController().getFrame()
for cell, text in json.loads(cells).items():
    keys.executeDispatch(frame, ".uno:GoToCell", "", 0, named(ToPoint=cell))
    keys.executeDispatch(frame, ".uno:EnterString", "", 0, named(StringName=text))
document.storeToURL(uno.systemPathToFileUrl(saved), named(FilterName="Calc MS Excel 2007 XML"))
# How the program shows a number, to prove its locale.
scratch = desktop.loadComponentFromURL("private:factory/scalc", "_blank", 0, ()).Sheets.getByIndex(0)
scratch.getCellByPosition(0, 0).setValue(1.5)
print(scratch.getCellByPosition(0, 0).getString())
