package io.ubswitch.status;

/** Whether a failed operation may have been carried out, and whether it is safe to repeat. */
enum Effect {
    NONE,
    NONE_RETRY_SAFE,
    POSSIBLE,
    POSSIBLE_RETRY_SAFE
}
