from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import FastAPI, Request, status
from fastapi.responses import JSONResponse

from timeoff.database import reset_database
from timeoff.errors import ConflictError, DomainError, NotAllowedError, NotFoundError, RotaError
from timeoff.routers import allowances, holidays, leave

STATUS_BY_ERROR: dict[type[DomainError], int] = {
    NotAllowedError: status.HTTP_403_FORBIDDEN,
    NotFoundError: status.HTTP_404_NOT_FOUND,
    ConflictError: status.HTTP_409_CONFLICT,
}


@asynccontextmanager
async def lifespan(_app: FastAPI) -> AsyncIterator[None]:
    reset_database()
    yield


app = FastAPI(title="Time off", lifespan=lifespan)
app.include_router(leave.router, prefix="/v1")
app.include_router(allowances.router, prefix="/v1")
app.include_router(holidays.router, prefix="/v1")


@app.exception_handler(DomainError)
def handle_domain_error(_request: Request, error: DomainError) -> JSONResponse:
    status_code = STATUS_BY_ERROR.get(type(error), status.HTTP_400_BAD_REQUEST)
    return JSONResponse({"detail": str(error)}, status_code=status_code)


@app.exception_handler(RotaError)
def handle_rota_error(_request: Request, error: RotaError) -> JSONResponse:
    return JSONResponse({"detail": str(error)}, status_code=status.HTTP_503_SERVICE_UNAVAILABLE)


@app.get("/health")
def health() -> dict[str, str]:
    return {"status": "ok"}


# SQLite's integers have 64 bits, and Python's have any number.
@app.exception_handler(OverflowError)
def handle_overflow(_request: Request, error: OverflowError) -> JSONResponse:
    return JSONResponse({"detail": str(error)}, status_code=422)
