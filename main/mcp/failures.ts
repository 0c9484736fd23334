import {
  InsufficientScopeError,
  OAuthError,
  ProtocolError,
  ProtocolErrorCode,
  SdkError,
  SdkErrorCode,
  SdkHttpError,
  SseError,
  UnauthorizedError,
} from "@modelcontextprotocol/client";
import { codeOf, messageOf } from "../protocol/errors.ts";
import { CUT_OFF } from "./http.ts";

const MAX_BODY = 300;

export function statusOf(error: unknown): number | undefined {
  if (error instanceof SseError) return error.code;
  return error instanceof SdkHttpError ? error.status : undefined;
}

export function isUnauthorized(error: unknown): boolean {
  const kinds = [UnauthorizedError, InsufficientScopeError, OAuthError];
  return statusOf(error) === 401 || kinds.some((kind) => error instanceof kind);
}

export function isTimeout(error: unknown): boolean {
  return error instanceof SdkError && error.code === SdkErrorCode.RequestTimeout;
}

/** The request may have arrived, but no answer can. `fetch` throws a TypeError for every network fault. */
export function isCutOff(error: unknown): boolean {
  if (error instanceof ProtocolError) return error.code === CUT_OFF;
  return error instanceof TypeError || (error instanceof SdkError && error.code === SdkErrorCode.ConnectionClosed);
}

/** A server that speaks only protocols from 2026 on turns the older handshake down. */
export function refusesHandshake(error: unknown): boolean {
  const codes: number[] = [ProtocolErrorCode.UnsupportedProtocolVersion, ProtocolErrorCode.MethodNotFound];
  return statusOf(error) === 400 || (error instanceof ProtocolError && codes.includes(error.code));
}

export function describeFailure(error: unknown): string {
  if (error instanceof TypeError && error.cause)
    return `The connection failed (${codeOf(error.cause) ?? messageOf(error.cause)}).`;
  const status = statusOf(error);
  if (!status || status < 400) return messageOf(error);
  const body = error instanceof SdkHttpError && typeof error.data.text === "string" ? error.data.text.trim() : "";
  // A long body is left out whole, since a cut could leave half a secret where it is no longer recognised.
  return `It answered HTTP ${status}${body && body.length <= MAX_BODY && !body.startsWith("<") ? `: ${body}` : "."}`;
}
