;;;; Loads the user's CCGlab source over the compact chart. Its functions are taken as they stand;
;;;; only the accessors under them are ours (chart.lisp). Nothing of it is written anywhere.

(in-package :bridge)

(defparameter *replaced-accessors* '(lab::nv-list-val lab::cell-len lab::cky-sem))

(defun read-forms (path)
  (with-open-file (stream path :external-format '(:utf-8 :replacement #\?))
    (let ((*package* (find-package :lab)))
      (loop for form = (read stream nil stream) until (eq form stream) when (consp form) collect form))))

(defun define-when-called (name definition)
  "Evaluate DEFINITION, a DEFUN, when NAME is first called. A job uses little of CCGlab."
  (let (function stub)
    (setf stub (lambda (&rest arguments)
                 (unless function
                   (let ((wrapper (fdefinition name))
                         (sb-ext:*evaluator-mode* :compile))
                     (quietly (eval definition))
                     (setf function (fdefinition name))
                     (unless (eq wrapper stub)
                       (setf (fdefinition name) wrapper))))
                 (apply function arguments))
          (fdefinition name) stub)))

(defun load-over-chart (source)
  (shadow "GETHASH" :lab)
  (proclaim '(optimize (debug 0)))
  (load-driver "server" "chart")
  (let ((forms (read-forms source))
        (sb-ext:*evaluator-mode* :interpret))
    (loop for form in forms
          for (head name) = form
          do (case (unless (member name *replaced-accessors*) head)
               ;; NOTINLINE, so that every call reaches the wrappers of memo.lisp and shards.lisp.
               (defun (proclaim `(notinline ,name))
                      (define-when-called name form))
               (defmacro (eval form))
               ((defparameter lab::defccglab lab::defswitch) (proclaim `(special ,name)))))
    (loop for (head name value) in forms
          when (member head '(defparameter lab::defccglab lab::defswitch))
            do (setf (symbol-value name) (eval value))))
  (load-driver "training" "ranking" "memo" "shards"))
