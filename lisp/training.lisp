;;;; Setting CCGlab up, and training as it stands.

(in-package :bridge)

(defmacro with-stand-ins (bindings &body body)
  "Run BODY with each (NAME FUNCTION) of BINDINGS in the place of CCGlab's function NAME."
  `(let ((originals (mapcar #'fdefinition ',(mapcar #'first bindings))))
     (unwind-protect
          (progn (setf ,@(loop for (name function) in bindings append `((fdefinition ',name) ,function)))
                 ,@body)
       (setf ,@(loop for (name) in bindings append `((fdefinition ',name) (pop originals)))))))

(defvar *switches* '() "The property list of CCGlab's variables that was last set.")

(defun use-switches (switches)
  (unless (equal switches *switches*)
    (lab::reset-globals)
    (loop for (variable value) on switches by #'cddr
          do (assert (boundp variable) () "This CCGlab has no switch ~A." variable)
             (setf (symbol-value variable) (if (floatp value) (single value) value)))
    (setf *switches* switches)))

(defun use-grammar (items)
  "Make ITEMS, each a weight and the fields of a compiled entry, CCGlab's grammar, keyed from 1."
  (setf lab::*ccg-grammar* (loop for (weight . fields) in items
                                 for key from 1
                                 collect `((lab::key ,key) ,@fields (lab::param ,(single weight))))
        lab::*lex-rules-table* (mapcar #'lab::hash-lexrule (remove-if #'lab::lexp lab::*ccg-grammar*))))

(defun trained-weights (pairs iterations alpha0 c)
  "Run CCGlab's training on PAIRS. ITERATIONS is a count, or :extrapolate."
  (setf lab::*supervision-pairs-list* pairs)
  (if (eq iterations :extrapolate)
      (funcall 'lab::update-model-xp "" (single alpha0) (single c))
      (lab::update-model "" iterations (single alpha0) (single c)))
  ;; Not the grammar's length, which grows when CCGlab guesses at a word.
  (loop for key from 1 to (hash-table-count lab::*training-hashtable*)
        collect (double (if (eq iterations :extrapolate)
                            (fifth (gethash key (symbol-value 'lab::*training-hashtable-x4*)))
                            (first (gethash key lab::*training-hashtable*))))))

(define-request :train (switches items pairs iterations alpha0 c)
  (use-switches switches)
  (use-grammar items)
  (trained-weights pairs iterations alpha0 c))
