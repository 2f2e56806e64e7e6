#pragma once

namespace fstore {

class LabellingSession;

/// Shows each document on standard error and takes its label from the keyboard, until the person
/// quits or no document is left.
void ask_for_labels(LabellingSession& session);

}  // namespace fstore
