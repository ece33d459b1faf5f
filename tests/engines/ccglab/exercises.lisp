;;;; Requests that put the driver's own code to work where there is no CCGlab.

(in-package :bridge)

(load-driver "server")

(define-request :pid (&rest tags) (declare (ignore tags)) (sb-unix:unix-getpid))
(define-request :single (number) (double (single number)))
(define-request :exp (number) (double (exp (single number))))
(define-request :fail () (error "no such~%thing"))
(define-request :die () (format *error-output* "last words") (sb-ext:exit :code 3))
(define-request :refuse () (past-limit :size "more than ~:D" 1000))
(define-request :hog () (loop collect (make-list 100000)))
(define-request :recurse () (labels ((deeper () (1+ (deeper)))) (deeper)))

(define-request :spin (marker)
  (with-open-file (stream marker :direction :output) (format stream "~D~%" (sb-unix:unix-getpid)))
  (loop))

;; Loads more of the driver and then FORM, a string that a test wrote.
(define-request :check (files form &rest data)
  (shadow "GETHASH" :lab)
  (handler-bind ((warning #'muffle-warning))
    (let ((*package* (find-package :bridge))
          (sb-ext:*evaluator-mode* :interpret))
      (proclaim '(special lab::*cky-hashtable* lab::*ccg-grammar*))
      (apply #'load-driver files)
      (apply (eval (read-from-string form)) data))))

(serve sb-sys:*stdin* sb-sys:*stdout*)
(sb-ext:exit)
