import { AuthenticationError } from "passport";

export function authenticate(strategy, options, callback) {
  return (req, res, next) => {
    if (callback) return callback(null, req.user, {});
    if (typeof options === "function") return options(null, req.user, {});
    check(req, strategy, options);
    next();
  };
}

function check(req, strategy, options) {
  if (req.user) {
    if (options?.successRedirect) req.res.redirect(options.successRedirect);
    return;
  }
  if (options?.failureRedirect) return req.res.redirect(options.failureRedirect);
  if (options?.failWithError) throw new AuthenticationError("Unauthorized");
  req.res.sendStatus(401);
}
