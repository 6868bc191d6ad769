version: v2
lint:
  use:
    - STANDARD
    - COMMENTS
  ignore_only:
    # A reason is spelled the same in the enum as in google.rpc.ErrorInfo.reason.
    ENUM_VALUE_PREFIX:
      - whist/v1/errors.proto
    # Suits and ranks explain themselves.
    COMMENT_ENUM_VALUE:
      - whist/v1/cards.proto
breaking:
  use:
    - FILE
