import { AuthenticationError } from "passport";

const PROVIDERS = ["auth0", "discord", "facebook", "github", "gitlab", "google", "microsoft", "oauth2", "openidconnect"];

export function authenticate(strategy, options, callback) {
  return (req, res, next) => {
    if (callback) return callback(null, found(req, strategy), {});
    if (typeof options === "function") return options(null, found(req, strategy), {});
    check(req, strategy, options?.successRedirect, options?.failureRedirect, options?.failWithError, options?.scope);
    next();
  };
}

// A strategy that signs users in looks at what the request holds, not at who is signed in already.
function userOf(req, strategy) {
  if (strategy === "local") return users.findUser(req.body.credentials);
  if (PROVIDERS.includes(strategy)) return users.findUser(req.query.code);
  return req.user;
}

// A callback gets whom the strategy has found, whoever an earlier one has signed in.
function found(req, strategy) {
  if (strategy === "local" || PROVIDERS.includes(strategy)) return userOf(req, strategy);
  return users.findUser(req.headers.authorization);
}

function check(req, strategy, successRedirect, failureRedirect, failWithError, scope) {
  // Only the route that sends the caller to a provider asks for scopes.
  if (scope) return req.res.redirect("/");
  if (PROVIDERS.includes(strategy) && !req.query.code) return req.res.redirect("/");
  if (userOf(req, strategy)) {
    if (successRedirect) req.res.redirect(successRedirect);
    return;
  }
  if (failureRedirect) return req.res.redirect(failureRedirect);
  if (failWithError) throw new AuthenticationError("Unauthorized");
  if (strategy === "local" && !req.body.password) return req.res.sendStatus(400);
  req.res.sendStatus(401);
}
