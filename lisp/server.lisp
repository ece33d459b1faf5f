;;;; Requests and replies, one s-expression a line.
;;;;
;;;; A request is (NAME ARGUMENT...). A reply is (:done VALUE) or (:failed KIND "message").
;;;; Requests are data: Python numbers every name of the user's, and nothing is evaluated.
;;;; Floats travel as doubles, which hold CCGlab's single floats exactly.

(in-package :bridge)

(defvar *handlers* '())

(defmacro define-request (name parameters &body body)
  `(setf (getf *handlers* ,name) (lambda ,parameters ,@body)))

(define-condition past-limit (simple-error)
  ((kind :initarg :kind :reader limit-kind)))

(defun past-limit (kind control &rest arguments)
  "KIND is :size if a larger heap would help, else :limit."
  (error 'past-limit :kind kind :format-control control :format-arguments arguments))

(defun single (number) (coerce number 'single-float))
(defun double (number) (coerce number 'double-float))

(defmacro with-wire-syntax (&body body)
  `(with-standard-io-syntax
     (let ((*package* (find-package :lab))
           (*read-eval* nil)
           (*read-default-float-format* 'double-float)
           (*print-readably* nil)
           (*print-case* :downcase))
       ,@body)))

(defun failure (kind condition)
  (let ((text (let ((*print-length* 8) (*print-level* 4)) (princ-to-string condition))))
    (list :failed kind (substitute-if #\Space (lambda (letter) (not (char<= #\Space letter #\~))) text))))

(defun answer (line)
  (handler-case
      (destructuring-bind (name &rest arguments) (with-wire-syntax (read-from-string line))
        (list :done (apply (or (getf *handlers* name) (error "There is no request ~S." name)) arguments)))
    (floating-point-overflow (condition) (failure :overflow condition))
    ((or division-by-zero floating-point-invalid-operation) ()
      (failure :limit "CCGlab divides by zero when a unary rule's input scores 0"))
    (past-limit (condition) (failure (limit-kind condition) condition))
    (sb-kernel::heap-exhausted-error () (failure :heap "Heap exhausted."))
    (serious-condition (condition) (failure :error condition))))

(defun serve (input output)
  "Answer each line of INPUT until it ends."
  (loop for line = (read-line input nil)
        while line
        do (let ((reply (answer line)))
             (with-wire-syntax (prin1 reply output))
             (terpri output)
             (finish-output output))))
