import { Component, type ReactNode } from "react";
import { messageOf } from "../../main/protocol/errors.ts";
import { Button } from "./controls.tsx";
import { Callout } from "./feedback.tsx";

interface Props {
  /** Completes "Could not show …". */
  what: string;
  children: ReactNode;
}

export class ErrorBoundary extends Component<Props, { failure: string | null }> {
  override state = { failure: null };

  static getDerivedStateFromError(error: unknown) {
    return { failure: messageOf(error) };
  }

  override render() {
    if (this.state.failure === null) return this.props.children;
    return (
      <Callout level="error" action={<Button onClick={() => location.reload()}>Reload window</Button>}>
        Could not show {this.props.what}: {this.state.failure}
      </Callout>
    );
  }
}
