export abstract class DomainError extends Error {}

/** The request is sound, but the record is in the wrong state for it. */
export class InvalidStateError extends DomainError {}

/** The request breaks a rule of the business, whatever the state. */
export class PolicyError extends DomainError {}
