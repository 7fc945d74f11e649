import { JOSEError, decodeJwt } from "jose";

function verified(token) {
  if (!isValid(token)) throw new JOSEError();
  return { payload: decodeJwt(token) };
}
