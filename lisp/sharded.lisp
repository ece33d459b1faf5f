;;;; The contents of the fasl that build.lisp makes, in order.

(in-package :bridge)

(declaim (optimize (debug 0)))

(driver-part "server")
(driver-part "chart")
(ccglab-part)
(driver-part "training")
(driver-part "ranking")
(driver-part "memo")
(driver-part "shards")
