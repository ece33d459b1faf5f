;;;; Compiles the user's CCGlab and the driver into one fasl. CCGlab's functions are compiled as
;;;; they stand; only the accessors under them are ours (chart.lisp).

(in-package :bridge)

(defparameter *entry-points*
  '(lab::reset-globals lab::hash-lexrule lab::lexp lab::ccg-induce lab::update-model lab::update-model-xp))

(defparameter *replaced-macros* '(lab::nv-list-val lab::cell-len))

(defvar *source*)

(defun read-forms (path package)
  (with-open-file (stream path :external-format '(:utf-8 :replacement #\?))
    (let ((*package* (find-package package)))
      (loop for form = (read stream nil stream) until (eq form stream) collect form))))

(defun definitions-reached (forms roots)
  "The functions and macros among FORMS that ROOTS mention, directly or not, in their order."
  (let ((definitions (remove-if-not (lambda (form) (member (first form) '(defun defmacro))) forms))
        (reached (make-hash-table)))
    (labels ((visit (tree)
               (cond ((consp tree) (visit (car tree)) (visit (cdr tree)))
                     ((sb-int:comma-p tree) (visit (sb-int:comma-expr tree)))
                     ((and (symbolp tree) (not (gethash tree reached)))
                      (setf (gethash tree reached) t)
                      (visit (find tree definitions :key #'second :from-end t))))))
      (visit roots))
    (remove-if-not (lambda (form) (gethash (second form) reached)) definitions)))

(defun ccglab-forms (source)
  "What parsing, ranking and training need of SOURCE. Leaving out the rest halves the build."
  (let* ((forms (remove-if-not #'consp (read-forms source :lab)))
         (variables (loop for (head name value) in forms
                          when (member head '(defparameter lab::defccglab lab::defswitch))
                            collect (list name value)))
         (definitions (remove-if (lambda (form) (member (second form) *replaced-macros*))
                                 (definitions-reached forms (list *entry-points* (mapcar #'second variables))))))
    `((declaim (special ,@(mapcar #'first variables))
               ;; So that every call reaches the wrappers of memo.lisp and shards.lisp.
               (notinline ,@(loop for (head name) in definitions when (eq head 'defun) collect name)))
      ,@definitions
      (loop for (name value) in ',variables
            do (setf (symbol-value name) (eval value))))))

(defmacro driver-part (name)
  `(progn ,@(read-forms (driver-file name) :bridge)))

(defmacro ccglab-part ()
  `(progn ,@(ccglab-forms *source*)))

(defun build (*source* fasl)
  (shadow "GETHASH" :lab)
  (when (nth-value 2 (compile-file (driver-file "sharded") :output-file fasl :verbose nil))
    (sb-ext:exit :code 1)))
