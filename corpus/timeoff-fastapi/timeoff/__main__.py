import os

import uvicorn

from timeoff.main import app

uvicorn.run(app, host="127.0.0.1", port=int(os.environ.get("PORT", "8000")))
